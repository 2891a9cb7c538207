package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/runtime"
	"github.com/ncsrun/ncs/spatial"
)

// These repeat the constants of boids.lua.
const (
	sight, personalSpace            = 10, 5
	minSpeed, maxSpeed              = 12, 24
	separation, alignment, cohesion = 120, 4, 6
	crowding                        = 10
)

// flock is boids.lua written by hand, on the same neighbour index.
type flock struct {
	entities           []ecs.Entity
	rows               []uint32
	xs, ys             []float64
	velocities, forces []vector
	size, whim         float64
	random             *rand.Rand
	sky                *spatial.Space
	hits               spatial.Hits
}

func boids() {
	count := scaled(50 * thousand)
	// Both sides draw their whims but give them no weight, so their results can be compared.
	lua := play(strings.Replace(source("boids.lua"), "WHIM = 40", "WHIM = 0", 1), runtime.Options{}, "birds", count)
	f := &flock{
		entities: lua.store("Position").Table().Entities(), rows: make([]uint32, count),
		xs: slices.Clone(lua.floats("Position", "x")), ys: slices.Clone(lua.floats("Position", "y")),
		velocities: lua.vectors("Velocity"), forces: make([]vector, count),
		size: math.Sqrt(float64(count) * math.Pi * (sight * sight) / crowding), random: rand.New(rand.NewPCG(1, 2)), sky: must(spatial.NewSpace(sight)),
	}
	for row, e := range f.entities {
		f.rows[e.Index()] = uint32(row)
	}
	contest(count, 2, timed("Go", func() { f.steer(); f.fly() }), lua.as("Lua"))
	lua.finish("Velocity", f.velocities)
}

func (f *flock) steer() {
	f.sky.Reset()
	f.sky.Add(f.entities, f.xs, f.ys)
	f.sky.Build()
	for i, e := range f.entities {
		var seen float64
		var centre, heading, away vector
		f.hits.Reset()
		f.sky.Near(&f.hits, f.xs[i], f.ys[i], sight)
		for k, other := range f.hits.Entities {
			if other == e {
				continue
			}
			dx, dy, vel := f.hits.DX[k], f.hits.DY[k], f.velocities[f.rows[other.Index()]]
			seen++
			centre, heading = vector{centre.x + dx, centre.y + dy}, vector{heading.x + vel.x, heading.y + vel.y}
			if distance := length(dx, dy); distance > 0 && distance < personalSpace {
				push := (1 - distance/personalSpace) / distance
				away = vector{away.x - float64(dx*push), away.y - float64(dy*push)}
			}
		}
		force, vel := vector{(f.random.Float64()*2 - 1) * f.whim, (f.random.Float64()*2 - 1) * f.whim}, f.velocities[i]
		if seen > 0 {
			force.x = force.x + float64(away.x*separation) + float64((heading.x/seen-vel.x)*alignment) + float64(centre.x/seen*cohesion)
			force.y = force.y + float64(away.y*separation) + float64((heading.y/seen-vel.y)*alignment) + float64(centre.y/seen*cohesion)
		}
		f.forces[i] = force
	}
}

func (f *flock) fly() {
	for i, force := range f.forces {
		vel := &f.velocities[i]
		vel.x, vel.y = vel.x+float64(force.x*dt), vel.y+float64(force.y*dt)
		if speed := length(vel.x, vel.y); speed > 0 {
			scale := max(minSpeed, min(maxSpeed, speed)) / speed
			vel.x, vel.y = vel.x*scale, vel.y*scale
		}
		f.xs[i], f.ys[i] = f.wrap(f.xs[i]+float64(vel.x*dt)), f.wrap(f.ys[i]+float64(vel.y*dt))
	}
}

func (f *flock) wrap(x float64) float64 {
	if x < 0 {
		return x + f.size
	} else if x >= f.size {
		return x - f.size
	}
	return x
}
