package spatial

import (
	"encoding/binary"
	"fmt"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

const (
	maxSide  = 1 << 15
	maxCells = 1 << 26

	groundChar = '.'
	wallChar   = '#'
)

// Source is a map as its author drew it. It never changes, so any number of
// grids can share one.
type Source struct {
	width, height int
	rows          [][]rune // nil for open ground; short rows end in wall
	digest        uint64

	charCosts   map[rune]float64
	cellCosts   []float64 // row by row; if set, charCosts only makes cells walkable
	costsDigest uint64    // 0 if the costs change nothing
}

// OpenGround is a map on which every cell is walkable.
func OpenGround(width, height int) (*Source, error) { return newSource(width, height, nil) }

// FromRows makes a map from rows of text, one character to a cell. '.', 'G',
// 'S' and space are walkable. Rows shorter than the longest end in '#'.
func FromRows(rows []string) (*Source, error) {
	width := 0
	decoded := make([][]rune, len(rows))
	for y, row := range rows {
		decoded[y] = characters(row)
		width = max(width, len(decoded[y]))
	}
	return newSource(width, len(rows), decoded)
}

// characters reads UTF-8, or else one byte to a character as legacy encodings have it.
func characters(row string) []rune {
	if utf8.ValidString(row) {
		return []rune(row)
	}
	chars := make([]rune, len(row))
	for i := range chars {
		chars[i] = rune(row[i])
	}
	return chars
}

func newSource(width, height int, rows [][]rune) (*Source, error) {
	if err := checkSize(width, height); err != nil {
		return nil, err
	}
	s := &Source{width: width, height: height, rows: rows}
	hasher := xxh3.NewSeed(uint64(width))
	var line []byte
	for y := range height {
		if y == 0 || rows != nil {
			line = line[:0]
			for x := range width {
				line = binary.AppendUvarint(line, uint64(s.char(x, y)))
			}
		}
		_, _ = hasher.Write(line) // never fails
	}
	s.digest = hasher.Sum64()
	return s, nil
}

func checkSize(width, height int) error {
	if width < 1 || height < 1 {
		return fmt.Errorf("a grid needs at least one cell, but this one is %d by %d", width, height)
	}
	if width > maxSide || height > maxSide || width*height > maxCells {
		return fmt.Errorf("a grid of %d by %d is too large: the limits are %d a side and %d cells", width, height, maxSide, maxCells)
	}
	return nil
}

// Width is the number of columns.
func (s *Source) Width() int { return s.width }

// Height is the number of rows.
func (s *Source) Height() int { return s.height }

// Digest is equal for maps of the same size and characters, however they were
// written and whatever their costs.
func (s *Source) Digest() uint64 { return s.digest }

// Char is the map's character at a cell, or false outside the map.
func (s *Source) Char(x, y int) (rune, bool) {
	if uint(x) >= uint(s.width) || uint(y) >= uint(s.height) {
		return 0, false
	}
	return s.char(x, y), true
}

func (s *Source) char(x, y int) rune {
	switch {
	case s.rows == nil:
		return groundChar
	case x < len(s.rows[y]):
		return s.rows[y][x]
	}
	return wallChar
}

func (s *Source) walkable(x, y int) bool {
	char := s.char(x, y)
	return isGround(char) || s.charCosts[char] != 0
}

func isGround(char rune) bool {
	return char == groundChar || char == 'G' || char == 'S' || char == ' '
}
