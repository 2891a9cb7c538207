package ecs

import "unsafe"

const (
	pageBits = 12
	pageSize = 1 << pageBits
	pageMask = pageSize - 1
)

// paged is an array by entity index that holds memory only for the pages that
// have been written. Everything else reads as zero.
type paged[T comparable] struct {
	pages []*[pageSize]T
	bytes int
}

func (p *paged[T]) get(index uint32) (value T) {
	if page := int(index >> pageBits); page < len(p.pages) && p.pages[page] != nil {
		value = p.pages[page][index&pageMask]
	}
	return value
}

// at returns an element for writing. It stays valid until shrink.
func (p *paged[T]) at(index uint32) *T {
	page := int(index >> pageBits)
	if page >= len(p.pages) || p.pages[page] == nil {
		p.addPage(page)
	}
	return &p.pages[page][index&pageMask]
}

func (p *paged[T]) addPage(page int) {
	p.pages = extended(p.pages, page+1)
	p.pages[page] = new([pageSize]T)
	p.bytes += int(unsafe.Sizeof(*p.pages[page]))
}

// shrink frees the pages that hold only zeros.
func (p *paged[T]) shrink() { p.shrinkPages(0, len(p.pages)) }

// shrinkPages is shrink for the pages from start up to end, and returns the bytes that it freed.
func (p *paged[T]) shrinkPages(start, end int) int {
	blank, before := new([pageSize]T), p.bytes
	for i := start; i < end; i++ {
		if page := p.pages[i]; page != nil && *page == *blank {
			p.pages[i] = nil
			p.bytes -= int(unsafe.Sizeof(*page))
		}
	}
	return before - p.bytes
}

// appendChores adds shrink, in steps.
func (p *paged[T]) appendChores(chores []chore) []chore {
	const step = 64
	for start := 0; start < len(p.pages); start += step {
		chores = append(chores, func() int { return p.shrinkPages(start, min(start+step, len(p.pages))) })
	}
	return chores
}

// extended pads slice with zeros up to length.
func extended[T any](slice []T, length int) []T {
	if length > len(slice) {
		slice = append(slice, make([]T, length-len(slice))...)
	}
	return slice
}
