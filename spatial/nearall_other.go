//go:build !amd64

package spatial

func offerScans(hits *Hits, p *points, scans []scan) { offerEach(hits, p, scans) }
