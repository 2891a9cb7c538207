package tiled

import (
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/klauspost/compress/zstd"
)

// dataElement is a layer's tiles, in any of the encodings.
type dataElement struct {
	Encoding    string `xml:"encoding,attr"`
	Compression string `xml:"compression,attr"`
	Text        string `xml:",chardata"`
	Tiles       []struct {
		GID Cell `xml:"gid,attr"`
	} `xml:"tile"`
	Chunks []struct{} `xml:"chunk"`

	listed []Cell
}

// UnmarshalJSON takes a list of gids, or a string of base64.
func (d *dataElement) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		d.Encoding = "base64"
		return json.Unmarshal(data, &d.Text)
	}
	return json.Unmarshal(data, &d.listed)
}

// cells returns exactly count cells, and never unpacks many more.
func (d *dataElement) cells(count int) (cells []Cell, err error) {
	switch {
	case len(d.Chunks) > 0:
		err = errors.New("it has the chunks of an infinite map, and only finite maps can be read")
	case d.listed != nil || d.Encoding == "":
		cells = d.listed
		for _, tile := range d.Tiles {
			cells = append(cells, tile.GID)
		}
	case d.Encoding == "csv":
		cells, err = readCSV(d.Text)
	case d.Encoding == "base64":
		cells, err = d.unpack(count)
	default:
		err = fmt.Errorf("the encoding %.40q is not csv or base64", d.Encoding)
	}
	if err == nil && len(cells) != count {
		err = fmt.Errorf("it has %d tiles, but the map has %d cells", len(cells), count)
	}
	return cells, err
}

func readCSV(text string) (cells []Cell, err error) {
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		cell, err := strconv.ParseUint(field, 10, 32)
		if err != nil {
			return nil, fmt.Errorf("tile %d is %.40q, which is no tile id", len(cells)+1, field)
		}
		cells = append(cells, Cell(cell))
	}
	return cells, nil
}

func (d *dataElement) unpack(count int) (cells []Cell, err error) {
	in := base64.NewDecoder(base64.StdEncoding, strings.NewReader(strings.Join(strings.Fields(d.Text), "")))
	switch d.Compression {
	case "":
	case "gzip":
		in, err = gzip.NewReader(in)
	case "zlib":
		in, err = zlib.NewReader(in)
	case "zstd":
		// Without concurrency the decoder starts no goroutine, and so needs no closing.
		in, err = zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(uint64(max(8*count, 1<<27))))
	default:
		return nil, fmt.Errorf("the compression %.40q is not gzip, zlib or zstd", d.Compression)
	}
	var data []byte
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(in, int64(4*count+1)))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("its data is damaged: %w", err)
	case len(data) > 4*count:
		return nil, fmt.Errorf("its data unpacks to more than the map's %d cells", count)
	}
	cells = make([]Cell, len(data)/4)
	for i := range cells {
		cells[i] = Cell(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return cells, nil
}
