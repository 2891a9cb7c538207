package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/viper"

	"github.com/ncsrun/ncs/internal/textfile"
)

// FileName is the file that is read when none is named.
const FileName = "config.yaml"

const maxFileSize = 4 << 20

// Candidates lists the files that Load would try, in order. A change to any of
// them, or its creation, can change the settings.
func (s Sources) Candidates() []string {
	switch {
	case s.File != "":
		return []string{s.File}
	case s.FS != nil:
		return slices.Compact([]string{path.Join(path.Dir(s.Script), FileName), FileName})
	}
	return slices.Compact([]string{filepath.Join(filepath.Dir(s.Script), FileName), FileName})
}

func (s Sources) read(name string) ([]byte, error) {
	if through := s.ReadFile; through != nil {
		s.ReadFile = nil
		return through(name, func() ([]byte, error) { return s.read(name) })
	}
	open := func(name string) (fs.File, error) { return os.Open(name) }
	if s.FS != nil {
		open = s.FS.Open
	}
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, errors.New("it is too large to be a config file")
	}
	return data, err
}

// readFile gives viper the first candidate that exists.
func (c *Config) readFile(sources Sources, decoder *fileDecoder) error {
	for _, name := range sources.Candidates() {
		data, err := sources.read(name)
		if errors.Is(err, fs.ErrNotExist) && sources.File == "" {
			near := strings.TrimSuffix(name, ".yaml") + ".yml"
			if _, err := sources.read(near); err == nil {
				c.warnings = append(c.warnings, fmt.Sprintf("%s is not read; rename it to %s or pass it to --config", near, FileName))
			}
			continue
		}
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
		if err != nil {
			return errorAt(name, "cannot read the config file: %v", err)
		}
		c.File, decoder.file = name, name
		c.layers.SetConfigType(formatOf(name))
		return errors.Unwrap(c.layers.ReadConfig(bytes.NewReader(data)))
	}
	return nil
}

// formatOf takes anything that is not TOML or JSON for YAML.
func formatOf(name string) string {
	if extension := strings.ToLower(filepath.Ext(name)); extension == ".toml" || extension == ".json" {
		return extension[1:]
	}
	return "yaml"
}

// A fileDecoder stands in for viper's decoders, which lose letter case, nulls,
// lines and the text as typed.
type fileDecoder struct {
	walker
	parse func([]byte) (*node, error)
}

// Decoder implements viper.DecoderRegistry.
func (d *fileDecoder) Decoder(format string) (viper.Decoder, error) {
	d.parse = map[string]func([]byte) (*node, error){"yaml": parseYAML, "toml": parseTOML, "json": parseJSON}[format]
	return d, nil
}

// Decode implements viper.Decoder. It yields the file's top level, and keeps
// this script's section to be merged over it.
func (d *fileDecoder) Decode(data []byte, into map[string]any) error {
	text, err := textfile.Decode(data)
	if err != nil {
		return errorAt(d.file, "%v", err)
	}
	// A legacy encoding does no harm in a comment; the walker refuses it elsewhere.
	root, err := d.parse(bytes.ToValidUTF8(text, []byte("\ufffd")))
	if located, ok := errors.AsType[*syntaxError](err); ok {
		located = pastingSlip(text, located)
		return errorAt(fmt.Sprintf("%s:%d", d.file, located.line), "%s", located.message)
	}
	if err != nil {
		return errorAt(d.file, "%v", err)
	}
	if err := d.settings(root, "the file", &d.top); err != nil {
		return err
	}
	nest(d.top, into)
	return nil
}

var pasted = regexp.MustCompile("(?m)^```|^[ \t]*\u00a0|[:=]\u00a0|\u00a0=")

// pastingSlip names what came along from a web page, if that is at or before a
// syntax error. A parser's own message for it would not help.
func pastingSlip(text []byte, fault *syntaxError) *syntaxError {
	found := pasted.FindIndex(text)
	switch {
	case found == nil || lineAt(text, found[0]) > fault.line:
		return fault
	case text[found[0]] == '`':
		return &syntaxError{lineAt(text, found[0]), "this is a Markdown code fence; remove the ``` lines"}
	}
	return &syntaxError{lineAt(text, found[0]), "this line has no-break spaces; use ordinary spaces"}
}
