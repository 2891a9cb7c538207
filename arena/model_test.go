package arena

import (
	"slices"

	"github.com/ncsrun/ncs/ecs"
)

// model is the documented behaviour, written with plain lists.
type model struct {
	config                    Config
	tiers                     [3][]ecs.Entity // hot, warm, fallback
	tombstones                [2]int
	peak, overflows, rejected int
}

func (m *model) members() []ecs.Entity {
	all := slices.Concat(m.tiers[0], m.tiers[1], m.tiers[2])
	if m.config.Sorted || m.config.Clustered {
		slices.Sort(all)
	}
	return all
}

func (m *model) count() int { return len(m.tiers[0]) + len(m.tiers[1]) + len(m.tiers[2]) }

func (m *model) contains(e ecs.Entity) bool {
	return slices.ContainsFunc(m.tiers[:], func(tier []ecs.Entity) bool { return slices.Contains(tier, e) })
}

func (m *model) room(tier int) int {
	return []int{m.config.HotCapacity, m.config.WarmCapacity}[tier] - len(m.tiers[tier]) - m.tombstones[tier]
}

func (m *model) place(e ecs.Entity) (tier int) {
	for tier < 2 && m.room(tier) == 0 {
		tier++
	}
	m.tiers[tier] = append(m.tiers[tier], e)
	if m.config.Sorted || tier == 2 {
		slices.Sort(m.tiers[tier])
	}
	return tier
}

func (m *model) register(e ecs.Entity) bool {
	if m.contains(e) {
		return true
	}
	if !m.config.EnableFallback && m.room(0)+m.room(1) == 0 {
		if m.tombstones == [2]int{} {
			m.rejected++
			return false
		}
		m.tombstones = [2]int{}
		if m.config.Migrate && !m.config.Sorted {
			m.promote(1)
		}
	}
	if tier := m.place(e); tier > 0 && m.config.HotCapacity > 0 || tier > 1 && m.config.WarmCapacity > 0 {
		m.overflows++
	}
	m.peak = max(m.peak, m.count())
	return true
}

func (m *model) mark(e ecs.Entity) bool {
	for tier, members := range m.tiers {
		if at := slices.Index(members, e); at >= 0 {
			m.tiers[tier] = slices.Delete(members, at, at+1)
			if m.config.clusters() {
				m.refill(m.members())
			} else if tier < 2 {
				m.tombstones[tier]++
			}
			return true
		}
	}
	return false
}

func (m *model) promote(tier int) {
	for len(m.tiers[tier]) > 0 && (m.room(0) > 0 || tier == 2 && m.room(1) > 0) {
		e := m.tiers[tier][0]
		m.tiers[tier] = m.tiers[tier][1:]
		m.place(e)
	}
}

func (m *model) sweep() int {
	reclaimed := m.tombstones[0] + m.tombstones[1]
	m.tombstones = [2]int{}
	if m.config.Migrate {
		m.promote(1)
		m.promote(2)
	}
	return reclaimed
}

func (m *model) endTick() {
	dead := m.tombstones[0] + m.tombstones[1]
	used := dead + len(m.tiers[0]) + len(m.tiers[1])
	if share := float64(m.config.Sweep); share >= 0 && (used == 0 || float64(dead)/float64(used) >= share) {
		m.sweep()
	}
}

func (m *model) clear() { m.tiers, m.tombstones = [3][]ecs.Entity{}, [2]int{} }

func (m *model) refill(members []ecs.Entity) {
	m.clear()
	for _, e := range members {
		m.place(e)
	}
}

func (m *model) retune(config Config, members []ecs.Entity) {
	old := m.config
	m.config = config
	if old.Sweep, old.Migrate = config.Sweep, config.Migrate; old != config {
		m.refill(members)
	}
}

func (m *model) stats() Stats {
	return Stats{
		Count: m.count(), Hot: len(m.tiers[0]), Warm: len(m.tiers[1]), Fallback: len(m.tiers[2]),
		Tombstones: m.tombstones[0] + m.tombstones[1], Peak: m.peak, Overflows: m.overflows, Rejected: m.rejected,
	}
}
