package spatial_test

import (
	"fmt"
	"log"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/spatial"
)

func ExampleGrid() {
	source, err := spatial.FromRows([]string{
		"..#.",
		"....",
	})
	if err != nil {
		log.Fatal(err)
	}
	grid := spatial.NewGrid(source)
	path, distance, _ := grid.Path(nil, 0, 0, 3, 0)
	fmt.Printf("%v %.3f\n", path, distance)

	if err := grid.SetWalkable(2, 1, false); err != nil {
		log.Fatal(err)
	}
	fmt.Println(grid.Direction(0, 0, 3, 0))
	// Output:
	// [{0 0} {1 1} {2 1} {3 1} {3 0}] 4.414
	// 0 0 false
}

func ExampleSpace() {
	birds, err := ecs.NewWorld().SpawnMany(3)
	if err != nil {
		log.Fatal(err)
	}
	sky, err := spatial.NewSpace(8)
	if err != nil {
		log.Fatal(err)
	}
	sky.Reset()
	sky.Add(birds.Entities(), []float64{1, 4, 90}, []float64{1, 5, 90})
	sky.Build()

	var hits spatial.Hits
	sky.Near(&hits, 1, 1, 8)
	fmt.Println(hits.DX, hits.DY)

	other, distance, _ := sky.Nearest(1, 1, 100, birds.Entities()[0])
	fmt.Println("bird", other.Index(), "is", distance, "away")
	// Output:
	// [0 3] [0 4]
	// bird 1 is 5 away
}
