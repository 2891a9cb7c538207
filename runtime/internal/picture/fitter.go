package picture

// Fitter chooses the view of a script that has no camera. It only ever widens,
// since a view that followed the outermost entities would shake.
type Fitter struct {
	seen Box
	any  bool
}

// Fit returns a view with an aspect, around all that it has seen.
func (f *Fitter) Fit(b *Builder, s Scene, aspect float64) Box {
	const effort, border = 1 << 14, 1.04
	if bounds, found := b.Extent(s, effort); found && f.any {
		f.seen = join(f.seen, bounds)
	} else if found {
		f.seen, f.any = bounds, true
	}
	across := max(f.seen.Right-f.seen.Left, (f.seen.Bottom-f.seen.Top)*aspect) / 2 * border
	if across < 1/farthest {
		across = 1
	}
	x, y, down := (f.seen.Left+f.seen.Right)/2, (f.seen.Top+f.seen.Bottom)/2, across/aspect
	return Box{Left: x - across, Top: y - down, Right: x + across, Bottom: y + down}
}
