package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"testing"
	"testing/fstest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var staged = fstest.MapFS{"v1/ncsrun": {Data: []byte("binary")}, "v1/docs/cli.md": {Data: []byte("manual")}}

func TestOnlyTheBinaryInATarMayRun(t *testing.T) {
	archive, err := tarred(staged)
	must(t, err)
	plain, err := gzip.NewReader(bytes.NewReader(archive))
	must(t, err)
	modes := map[string]int64{}
	for reader := tar.NewReader(plain); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		must(t, err)
		data, err := io.ReadAll(reader)
		must(t, err)
		modes[header.Name+": "+string(data)] = header.Mode
	}
	if want := map[string]int64{"v1/ncsrun: binary": 0o755, "v1/docs/cli.md: manual": 0o644}; !maps.Equal(modes, want) {
		t.Errorf("the archive holds %v, want %v", modes, want)
	}
}

func TestAZipHoldsTheFiles(t *testing.T) {
	archive, err := zipped(staged)
	must(t, err)
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	must(t, err)
	if data, err := fs.ReadFile(reader, "v1/docs/cli.md"); string(data) != "manual" {
		t.Errorf("read %q, %v", data, err)
	}
}

func TestTheManualComesWithItsExamples(t *testing.T) {
	folder := t.TempDir()
	must(t, copyManual(os.DirFS("../.."), folder))
	must(t, fstest.TestFS(os.DirFS(folder), "README.md", "config.yaml", "docs/cli.md", "scripts/rts.lua", "scripts/profiles.lua", "scripts/maps",
		"scripts/data/towers.csv", "scripts/survivors/main.lua", "scripts/survivors/sounds/night.ogg"))
}
