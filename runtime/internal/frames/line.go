package frames

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
)

// ReadJSON decodes one line of at most limit bytes into value. It returns io.EOF
// only if there was not a byte left.
func ReadJSON(in *bufio.Reader, limit int, value any) error {
	var line []byte
	for {
		piece, err := in.ReadSlice('\n')
		switch line = append(line, piece...); {
		case len(line) > limit:
			return Damaged("a line is longer than %d bytes", limit)
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case errors.Is(err, io.EOF) && len(line) > 0:
			return Damaged("its last line has no end")
		case err != nil:
			return err
		}
		if err := json.Unmarshal(line, value); err != nil {
			return Damaged("%w", err)
		}
		return nil
	}
}
