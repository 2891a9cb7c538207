package ecs

// Entity identifies one entity for ever: an id is never issued twice. The zero
// Entity means "none". Ids sort as their indexes do, and are the same whole
// numbers that scripts see.
type Entity uint64

const (
	generationBits = 14
	maxGeneration  = 1<<generationBits - 1

	// firstEntity keeps ids above 2^26. Below that, gopher-lua turns an
	// integer table key into a dense array of that length.
	firstEntity = 1 << 27
)

func newEntity(index, generation uint32) Entity {
	return firstEntity + Entity(index)<<generationBits + Entity(generation)
}

// Index is the entity's slot. Slots are small, dense and reused after a despawn.
func (e Entity) Index() uint32 { return uint32((e - firstEntity) >> generationBits) }

// Generation counts the entities that held this slot before e.
func (e Entity) Generation() uint32 { return uint32(e & maxGeneration) }
