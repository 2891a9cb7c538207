// Package spatial answers two questions: how do I get there, and who is near?
//
// A [Grid] is a map of walkable cells. Moves go eight ways, and corners are
// never cut. A step costs its length times the mean cost of its two cells, which
// is 1 unless set. Of several cheapest paths, every query picks the
// same one, so no answer depends on what was asked before. Behind the queries,
// a goal that few walk to gets A* routes, one that a crowd shares gets a flow
// field, and both are kept under a memory budget.
//
// [Cells] keeps a value for each cell of a map.
//
// A [Space] indexes points by cell for radius queries. It knows no components:
// the caller hands it entities and coordinates.
//
//	describe a map       [ParseMap], [FromRows], [OpenGround], [Source.WithCosts]
//	find the way         [NewGrid], [Grid.Direction], [Grid.Distance], [Grid.Path]
//	for a crowd          [Grid.Directions], [Grid.Distances]
//	look around          [Grid.Sees], [Grid.NearestWalkable]
//	change the map       [Grid.SetWalkable], [Grid.SetCost], [Grid.Edits], [Grid.Apply]
//	index points         [NewSpace], [NewWrappedSpace], [Space.Reset], [Space.Add], [Space.Build]
//	change a few         [Space.Set], [Space.Remove]
//	find neighbours      [Space.Near], [Space.Nearest], [Space.Count]
//
// Queries may run on several goroutines at once. A change needs the grid or
// space to itself.
package spatial
