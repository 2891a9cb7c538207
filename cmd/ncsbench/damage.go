package main

import (
	"errors"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/runtime"
)

type (
	health struct{ points, armour float64 }
	attack struct {
		target handle
		power  float64
	}
	// A handle names a slot of the index, which has a row if the generations agree.
	handle struct{ index, generation uint32 }
)

func damage() {
	size := scaled(100 * thousand)
	lua := play(source("bench/damage.lua"), runtime.Options{}, "n", size)
	store := lua.store("Attack")
	targets := ecs.Column[ecs.Entity](store, must(store.Component().FieldNumber("target")))
	points, armour, power := lua.floats("Health", "points"), lua.floats("Health", "armour"), lua.floats("Attack", "power")
	healths, attacks, index := make([]health, size), make([]attack, size), make([]handle, size)
	for row, e := range store.Table().Entities() {
		healths[row] = health{points[row], armour[row]}
		attacks[row] = attack{handle{targets[row].Index(), targets[row].Generation()}, power[row]}
		index[e.Index()] = handle{uint32(row), e.Generation()}
	}
	contest(size, 20, timed("Go", func() { strike(attacks, healths, index) }), lua.as("Lua, serial"))
	for row := range healths {
		if healths[row].points != points[row] {
			check(errors.New("the script and Go dealt different damage"))
		}
	}
	lua.Close()
}

func strike(attacks []attack, healths []health, index []handle) {
	for _, a := range attacks {
		if slot := index[a.target.index]; slot.generation == a.target.generation {
			h := &healths[slot.index]
			if h.points -= float64(a.power * (1 - h.armour)); h.points <= 0 {
				h.points = 100
			}
		}
	}
}
