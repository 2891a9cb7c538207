# yaml-language-server: $schema=.ncs/config.schema.json
#
# Every key is optional. Saving this file retunes a running game, and
# `ncsrun config main.lua` shows each value in effect and where it came from.

tick_rate: 60 # ticks a second; ncs.dt is its inverse
seed: 1       # for math.random

# params:     # what the script declares with ncs.param
#   speed: 30
# arenas:
#   chasing: { hot_capacity: 10K, sorted: true }
