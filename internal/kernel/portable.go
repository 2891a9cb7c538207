package kernel

import "unsafe"

// runPortable runs straight instructions over the lanes from first to the limit.
func (f *Frame) runPortable(values []Value, first int) {
	for _, v := range values {
		in, limit := &f.plan.code[v], f.limit()
		if limit <= first {
			return
		}
		var args [3][]uint64
		for i, arg := range in.args {
			args[i] = f.words(arg, limit)[first:]
		}
		switch in.op {
		case opLoad:
			loadCells(floats(f.register(v)[first:limit]), f.Columns[in.immediate], f.plan.columns[in.immediate].Element, first)
		case opStore:
			storeCells(floats(args[0]), f.Columns[in.immediate], f.plan.columns[in.immediate].Element, first)
		case opTrap:
			if lane := firstOn(args[0]); lane >= 0 {
				f.cut(first+lane, int(in.immediate))
			}
		case opSet:
			copy(args[0], args[1])
		case opPhi, Copy:
			copy(f.register(v)[first:limit], args[0])
		default:
			applyLanes(in.op, f.register(v)[first:limit], args[0], args[1], args[2])
		}
	}
}

// floats views words as the float64s they hold. Both types are 8 plain bytes.
func floats(words []uint64) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(words))), len(words))
}

// cells views n cells of a column from lane first. The caller of Run vouches for them.
func cells[T any](column unsafe.Pointer, first, n int) []T {
	return unsafe.Slice((*T)(column), first+n)[first:]
}

func convert[To, From float64 | float32 | int32 | uint8](to []To, from []From) {
	for i, x := range from[:len(to)] {
		to[i] = To(x)
	}
}

func loadCells(out []float64, column unsafe.Pointer, element Element, first int) {
	switch element {
	case Float64:
		copy(out, cells[float64](column, first, len(out)))
	case Float32:
		convert(out, cells[float32](column, first, len(out)))
	case Int32:
		convert(out, cells[int32](column, first, len(out)))
	case Uint8:
		convert(out, cells[uint8](column, first, len(out)))
	}
}

func storeCells(values []float64, column unsafe.Pointer, element Element, first int) {
	switch element {
	case Float64:
		copy(cells[float64](column, first, len(values)), values)
	case Float32:
		convert(cells[float32](column, first, len(values)), values)
	case Int32:
		convert(cells[int32](column, first, len(values)), values)
	case Uint8:
		convert(cells[uint8](column, first, len(values)), values)
	}
}
