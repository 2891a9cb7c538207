// Package config gathers a run's settings from a file, the environment and
// flags, and remembers where each one came from.
//
// Every source is first cut into entries: a key path, the text as it was typed,
// and a place to blame. Viper stacks the entries, weakest first: defaults, the
// file's top level, its section for this script, the environment, flags. Text
// is turned into values here and never by viper, which would read 1.9 as 1 and
// 10K as 0. Viper's own binding of variables and flags is not used either: it
// reads only this process's, where a replay or a host supplies its own, and it
// does not tell where a value came from.
//
// A Config is never changed by its files: a reload loads a new one.
package config

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/viper"
)

// Sources says where settings come from.
type Sources struct {
	Script  string   // the script's path: picks the file beside it and its scripts section
	File    string   // a config file named by the user, or "" to look for config.yaml
	FS      fs.FS    // holds Script and File; nil for the machine's own files
	Environ []string // as from os.Environ
	Set     []string // key.path=value
	Params  []string // name=value
	Edits   []string // key.path=value, made while running; they beat the rest
	// NewEdits is how many of the last Edits are being made now.
	NewEdits int

	// ReadFile, if set, stands in for reading a config file, and may call read to do it.
	ReadFile func(name string, read func() ([]byte, error)) ([]byte, error)
}

// Config is the settings of one run.
type Config struct {
	TickRate    int
	Seed        uint64
	Threads     int // 0 means every core
	MaxEntities int
	MemoryLimit uint64        // in bytes; 0 means a share of the machine
	Timeout     time.Duration // 0 means none

	// File is the file that was read, or "" if there was none.
	File string

	layers   *viper.Viper
	mentions []*entry // every parameter, profile and arena named for this script
	warnings []string
}

// Error is a setting that cannot be used.
type Error struct {
	Where   string // "config.yaml:3", an environment variable or a flag
	Message string
}

func (e *Error) Error() string { return e.Where + ": " + e.Message }

func errorAt(where, format string, args ...any) error {
	return &Error{Where: where, Message: fmt.Sprintf(format, args...)}
}

// delimiter joins key paths for viper. No name can hold it, so names may have dots.
const delimiter = "\x00"

// Load reads and checks every source. Parameters are checked later, by
// [Config.Param], since their types come from the script.
func Load(sources Sources) (*Config, error) {
	c := &Config{}
	file := &fileDecoder{walker: walker{script: scriptName(sources.Script)}}
	c.layers = viper.NewWithOptions(viper.KeyDelimiter(delimiter), viper.WithDecoderRegistry(file))
	for _, key := range runKeys {
		fallback, err := newEntry([]string{key.name}, &node{text: key.fallback}, "default")
		if err != nil {
			return nil, err
		}
		c.layers.SetDefault(key.name, fallback)
	}
	if err := c.readFile(sources, file); err != nil {
		return nil, err
	}
	environment, err := c.readEnvironment(sources.Environ)
	if err != nil {
		return nil, err
	}
	for _, layer := range [][]*entry{file.section, environment} {
		if err := c.layers.MergeConfigMap(nest(layer, map[string]any{})); err != nil {
			return nil, err
		}
	}
	flags, err := readFlags(sources, file.script)
	if err != nil {
		return nil, err
	}
	for _, e := range flags {
		if e.hasValue() {
			c.layers.Set(strings.Join(e.path, delimiter), e)
		}
	}
	for _, layer := range [][]*entry{file.top, file.section, environment, flags} {
		for _, e := range layer {
			if e.name != "" {
				c.mentions = append(c.mentions, e)
			}
		}
	}

	c.TickRate = c.lookup("tick_rate").value.(int)
	c.Seed = c.lookup("seed").value.(uint64)
	c.Threads = c.lookup("threads").value.(int)
	c.MaxEntities = c.lookup("max_entities").value.(int)
	c.MemoryLimit = c.lookup("memory_limit").value.(uint64)
	c.Timeout = c.lookup("timeout").value.(time.Duration)
	return c, nil
}

// SetByFlag reports whether a top-level key has its value from Sources.Set.
func (c *Config) SetByFlag(key string) bool { return c.lookup(key).flag }

// lookup returns the strongest entry at a folded path, or nil.
func (c *Config) lookup(path ...string) *entry {
	e, _ := c.layers.Get(strings.Join(path, delimiter)).(*entry)
	return e
}

// nest lays entries into the nested maps that viper works on.
func nest(entries []*entry, root map[string]any) map[string]any {
	for _, e := range entries {
		if !e.hasValue() {
			continue
		}
		level := root
		for _, part := range e.path[:len(e.path)-1] {
			if level[part] == nil {
				level[part] = map[string]any{}
			}
			level = level[part].(map[string]any)
		}
		level[e.path[len(e.path)-1]] = e
	}
	return root
}

// fold gives the form in which keys and names are compared.
func fold(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
}

// scriptName is the folded name under which the scripts section knows a script.
func scriptName(path string) string {
	return strings.TrimSuffix(fold(filepath.Base(path)), ".lua")
}
