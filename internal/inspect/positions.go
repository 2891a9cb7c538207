package inspect

import "github.com/ncsrun/ncs/ecs"

// QueryPositions implements scene.Lens.
func (m *Lens) QueryPositions() (positions []ecs.Tick) {
	for _, query := range m.Watching {
		positions = append(positions, query.Position())
	}
	return positions
}

// SetQueryPositions implements scene.Lens.
func (m *Lens) SetQueryPositions(positions []ecs.Tick) {
	for i, query := range m.Watching[:min(len(m.Watching), len(positions))] {
		query.SetPosition(m.World(), positions[i])
	}
}
