package yamledit

import (
	"os"
	"path/filepath"
	"testing"
)

var hot = []string{"arenas", "my_set", "hot"}

func TestSetChangesNothingElse(t *testing.T) {
	for before, want := range map[string]string{
		"":                                  "arenas:\n  my_set:\n    hot: 5K\n",
		"# only a comment":                  "# only a comment\narenas:\n  my_set:\n    hot: 5K\n",
		"seed: 1   # caf\xe9\n\n":           "seed: 1   # caf\xe9\n\narenas:\n  my_set:\n    hot: 5K\n",
		"arenas: # none yet\nseed: 1\n":     "arenas: # none yet\n  my_set:\n    hot: 5K\nseed: 1\n",
		"arenas:":                           "arenas:\n  my_set:\n    hot: 5K\n",
		"arenas: ~ # x\n":                   "arenas: { my_set: { hot: 5K } } # x\n",
		"arenas: {}\n":                      "arenas: { my_set: { hot: 5K } }\n",
		"arenas:\n    # b\n    b: {}\n":     "arenas:\n    my_set:\n      hot: 5K\n    # b\n    b: {}\n",
		"arenas:\n  my_set: { a: 1 }\n":     "arenas:\n  my_set: { hot: 5K, a: 1 }\n",
		"arenas: { é: 1, my_set: {hot: ~}}": "arenas: { é: 1, my_set: {hot: 5K}}",
		"Arenas:\n  My-Set:\n\n    HOT: '1M'   # why\n": "Arenas:\n  My-Set:\n\n    HOT: 5K   # why\n",
		"a: &n 1\narenas: { my_set: { hot: *n } }":      "a: &n 1\narenas: { my_set: { hot: 5K } }",
	} {
		if got, err := Document(before).Set(hot, "5K"); err != nil || string(got) != want {
			t.Errorf("%q became %q, %v; want %q", before, got, err, want)
		}
	}
}

func TestSharedValuesAreRefused(t *testing.T) {
	for _, text := range []string{"arenas:\n  my_set: &a { hot: 1 }\n  b: *a", "arenas:\n  b: &a { hot: 1 }\n  my_set: *a"} {
		if got, err := Document(text).Set(hot, "5K"); err == nil {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestWriteKeepsTheEncoding(t *testing.T) {
	for before, want := range map[string]string{
		"\ufeffa: 1\r\n": "\ufeffa: 2\r\n",
		"\xff\xfea\x00:\x00 \x001\x00\r\x00\n\x00": "\xff\xfea\x00:\x00 \x002\x00\r\x00\n\x00",
		"\xfe\xff\x00a\x00:\x00 \x001\x00\n":       "\xfe\xff\x00a\x00:\x00 \x002\x00\n",
	} {
		path := filepath.Join(t.TempDir(), "config.yaml")
		if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := Read(path)
		if err != nil {
			t.Fatal(err)
		}
		if file.Document, err = file.Set([]string{"a"}, "2"); err != nil {
			t.Fatal(err)
		}
		if err := file.Write(); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
