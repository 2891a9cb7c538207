package ecs

import (
	"math/rand/v2"
	"testing"
)

func TestFirstStaysRightWhileItRemembersWhatItSkipped(t *testing.T) {
	for _, clustered := range []bool{false, true} {
		w, random := NewWorld(), rand.New(rand.NewPCG(3, 4))
		unit, tag, done := define(w, "unit", false), define(w, "tag", false), define(w, "done", true)
		entities, cluster := spawnMany(w, 1500, unit.Value()), w.NewCluster(nil)
		q := w.Query(Filter{With: []*Component{unit}, Without: []*Component{done}})
		if cluster.Add(entities[:1000]...); clustered {
			q = q.Within(cluster)
		}
		resumed := 0
		for range 3000 {
			first := q.First(0)
			equal(t, first, append(q.Entities(0, nil), 0)[0])
			resumed += len(q.skips)
			switch other := entities[random.IntN(len(entities))]; random.IntN(20) {
			case 0:
				must(w.Remove(other, done))
			case 1:
				w.Despawn(other)
			case 2:
				must(w.Add(other, tag.Value()))
			case 3, 4, 5:
				entities = append(entities, must(w.Spawn(unit.Value())))
				cluster.Add(other)
			case 6:
				cluster.Remove(other)
				cluster.Arrange(1)
			default:
				must(w.Add(first, done.Value()))
			}
		}
		equal(t, resumed > 1000, true)
	}
}
