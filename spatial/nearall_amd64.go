package spatial

import "golang.org/x/sys/cpu"

// packings has, for each set of four lanes, the VPERMD indexes that move them to the front.
var packings = func() (table [16][8]uint32) {
	for set := range table {
		list := table[set][:0]
		for lane := range uint32(4) {
			if set>>lane&1 != 0 {
				list = append(list, 2*lane, 2*lane+1)
			}
		}
	}
	return table
}()

// offerScans is offerEach, where the hits have room for every candidate.
func offerScans(hits *Hits, p *points, scans []scan) {
	if !cpu.X86.HasAVX2 || len(scans) == 0 {
		offerEach(hits, p, scans)
		return
	}
	offerScansAVX2(hits, p, scans, &packings)
	hits.truncate(scans[len(scans)-1].end)
}

//go:noescape
func offerScansAVX2(hits *Hits, p *points, scans []scan, packings *[16][8]uint32)
