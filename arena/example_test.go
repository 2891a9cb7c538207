package arena_test

import (
	"fmt"
	"log"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/ecs"
)

// threeMovers is an arena that holds units 7, 2 and 5 of a thousand.
func threeMovers() *arena.Arena {
	world := ecs.NewWorld()
	if _, err := world.SpawnMany(1000); err != nil {
		log.Fatal(err)
	}
	moving, err := arena.Attach(world, arena.DefaultConfig(), nil)
	if err != nil {
		log.Fatal(err)
	}
	moving.RegisterBatch([]ecs.Entity{world.EntityAt(7), world.EntityAt(2), world.EntityAt(5)})
	return moving
}

func Example() {
	moving := threeMovers()
	for unit := range moving.All() {
		if unit.Index() == 2 {
			moving.MarkInactive(unit)
		}
	}
	fmt.Println(moving.Count(), "members,", moving.Stats().Tombstones, "tombstone")
	moving.EndTick()
	fmt.Println(moving.Count(), "members,", moving.Stats().Tombstones, "tombstones")
	// Output:
	// 2 members, 1 tombstone
	// 2 members, 0 tombstones
}

func ExampleArena_Cursor() {
	cursor := threeMovers().Cursor()
	var batch [2]ecs.Entity
	for count := cursor.Next(batch[:]); count > 0; count = cursor.Next(batch[:]) {
		fmt.Println(count, "starting with unit", batch[0].Index())
	}
	// Output:
	// 2 starting with unit 7
	// 1 starting with unit 5
}

func ExampleArena_Within() {
	world := ecs.NewWorld()
	if _, err := world.SpawnMany(1000); err != nil {
		log.Fatal(err)
	}
	config := arena.DefaultConfig()
	config.Clustered = true
	moving, err := arena.Attach(world, config, nil)
	if err != nil {
		log.Fatal(err)
	}
	moving.RegisterBatch([]ecs.Entity{world.EntityAt(700), world.EntityAt(20), world.EntityAt(500)})

	members := moving.Within(world.Query(ecs.Filter{}))
	moving.Arrange(1)
	for span := range members.All(0) {
		fmt.Println("rows", span.Start, "to", span.End, "after", world.ArchetypeMoves(), "archetype moves")
	}
	// Output:
	// rows 0 to 3 after 0 archetype moves
}

func ExampleArena_Prepare() {
	moving := threeMovers()
	config := moving.Config()
	config.HotCapacity, config.EnableFallback = 2, false
	_, err := moving.Prepare(config, nil)
	fmt.Println(err)

	config.EnableFallback, config.Sorted = true, true
	if change, err := moving.Prepare(config, nil); err == nil {
		change.Commit()
	}
	for unit := range moving.All() {
		fmt.Print(unit.Index(), " ")
	}
	// Output:
	// its 3 members would not fit in 2 slots: raise hot_capacity or set enable_fallback
	// 2 5 7
}
