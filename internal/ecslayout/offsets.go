package ecslayout

// Sizes, in bits of an index.
const (
	TableBits = 32 - GenerationBits
	PageBits  = 12 // of a sparse set's index
	BlockBits = 8  // of the rows that share a change tick
)

// Where private fields are, for code that finds and marks a row by itself. Package ecs sets these.
var (
	WorldSlots, WorldClock int64

	ComponentIndex, IndexPages int64
	// ComponentOrdinals gives a table's place in ComponentLinks, each of which starts with a store.
	ComponentOrdinals, ComponentLinks, LinkSize int64

	StoreColumns, ColumnSize, ColumnData int64
	StoreUpdatedAt, StoreTicks           int64
	TicksChanged, TicksBlockChanged      int64
)
