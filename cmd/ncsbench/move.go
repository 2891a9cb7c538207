package main

import "github.com/ncsrun/ncs/runtime"

func move(size int) {
	size = scaled(size)
	lua := play(source("bench/move.lua"), runtime.Options{}, "n", size)
	positions, velocities := lua.vectors("Position"), lua.vectors("Velocity")
	contenders := []contender{timed("Go", func() { moveAll(positions, velocities) }), lua.as("Lua")}
	contest(size, max(1, 20*million / *shrink / size), withLuaJIT(contenders, "move", positions, velocities, positions)...)
	lua.finish("Position", positions)
}

// The conversions keep Go from fusing operations, as it would on some processors.
func moveAll(positions, velocities []vector) {
	velocities = velocities[:len(positions)]
	for i := range positions {
		pos, vel := &positions[i], &velocities[i]
		pos.x += float64(vel.x * dt)
		pos.y += float64(vel.y * dt)
	}
}
