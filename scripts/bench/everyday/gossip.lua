-- Strings: villagers make up sentences from templates, and others pick out the words.
-- ncsrun gossip.lua --ticks 40
local SYLLABLES = { "al", "bo", "cor", "da", "el", "fin", "gal", "hu", "is", "jo" }
local THINGS = { "sword", "goat", "barrel", "letter", "lantern", "cheese" }
local TEMPLATES = { "$who has lost a $thing", "they say that $who stole the $thing!", "$who, where is my $thing?" }

local Villager = ncs.component("Villager", { name = "", heard = "", coins = 0 })
local town = ncs.resource("town", { rumour = "nothing yet", mentions = {}, letters = 0 })

local function make_name()
  local parts = {}
  for i = 1, math.random(2, 3) do parts[i] = SYLLABLES[math.random(#SYLLABLES)] end
  local name = table.concat(parts)
  return name:sub(1, 1):upper() .. name:sub(2)
end

ncs.startup("people", function()
  for _ = 1, 2000 do ncs.spawn(Villager{ name = make_name(), coins = math.random(100) }) end
end)

ncs.system("talk", { Villager }, function(e, villager)
  villager.heard = town.rumour
  local words = { who = villager.name, thing = THINGS[math.random(#THINGS)] }
  town.rumour = TEMPLATES[math.random(#TEMPLATES)]:gsub("%$(%a+)", words)
end)

ncs.system("listen", { Villager }, function(e, villager)
  for word in villager.heard:lower():gmatch("%a+") do
    town.mentions[word] = (town.mentions[word] or 0) + 1
  end
  if villager.heard:find("stole", 1, true) then villager.coins = villager.coins - 1 end
  local label = string.format("%s (%d coins)", villager.name, villager.coins)
  town.letters = town.letters + #(label .. ": " .. villager.heard)
end)

ncs.shutdown("summary", function() print(town.mentions.goat, town.letters, ncs.hash()) end)
