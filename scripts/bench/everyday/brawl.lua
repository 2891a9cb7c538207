-- Events: blows pass through status effects, and listeners on a bus keep a scoreboard.
-- ncsrun brawl.lua --ticks 100
local COUNT = 5000
local Fighter = ncs.component("Fighter", { hp = 100, power = 5, clan = 1, foe = ncs.ref(), effects = {} })
local Blow = ncs.event("Blow", { from = ncs.ref(), to = ncs.ref(), amount = 0 })
local scores = ncs.resource("scores", { roster = {}, wins = {}, damage = 0, leader = 0 })

local listeners = {}
local function on(name, listener)
  listeners[name] = listeners[name] or {}
  table.insert(listeners[name], listener)
end
local function publish(name, ...)
  for _, listener in ipairs(listeners[name] or {}) do listener(...) end
end

on("hurt", function(victim, amount) scores.damage = scores.damage + amount end)
on("hurt", function(victim, amount)
  if amount > 12 then table.insert(victim.effects, { kind = "shield", left = 5 }) end
end)
on("fell", function(victim, winner) scores.wins[winner.clan] = (scores.wins[winner.clan] or 0) + 1 end)
on("fell", function(victim) victim.hp = 100 end)

ncs.startup("muster", function()
  for i = 1, COUNT do scores.roster[i] = ncs.spawn(Fighter{ power = math.random(3, 9), clan = i % 40 + 1 }) end
end)

ncs.system("swing", { Fighter }, function(e, fighter)
  if not fighter.foe or math.random() < 0.1 then fighter.foe = scores.roster[math.random(COUNT)] end
  if math.random() < 0.5 then Blow:emit{ from = e, to = fighter.foe, amount = fighter.power * math.random(2) } end
  local effects = fighter.effects
  for i = #effects, 1, -1 do
    effects[i].left = effects[i].left - 1
    if effects[i].left == 0 then table.remove(effects, i) end
  end
end)

ncs.system("land", { event = Blow }, function(blow)
  local victim, amount = ncs.get(blow.to, Fighter), blow.amount
  for _, effect in ipairs(victim.effects) do
    if effect.kind == "shield" then amount = amount / 2 end
  end
  victim.hp = victim.hp - amount
  publish("hurt", victim, amount)
  if victim.hp <= 0 then publish("fell", victim, ncs.get(blow.from, Fighter)) end
end)

ncs.system("rank", function()
  local clans = {}
  for clan, wins in pairs(scores.wins) do clans[#clans + 1] = { clan = clan, wins = wins } end
  table.sort(clans, function(a, b) return a.wins > b.wins or a.wins == b.wins and a.clan < b.clan end)
  scores.leader = clans[1] and clans[1].clan or 0
end)

ncs.shutdown("summary", function() print(scores.leader, scores.damage, ncs.hash()) end)
