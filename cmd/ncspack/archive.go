package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// manual is what ships beside the binary, laid out as the README's links and commands expect.
var manual = []string{
	"README.md", "LICENSE*", "config.yaml", "docs/*.md", "docs/*.png", "scripts/*.lua", "scripts/data/*", "scripts/maps/*",
	"scripts/survivors/*.*", "scripts/survivors/art/*", "scripts/survivors/sounds/*",
}

func copyManual(repository fs.FS, folder string) error {
	for _, pattern := range manual {
		names, err := fs.Glob(repository, pattern)
		if err != nil {
			return err
		}
		for _, name := range names {
			data, err := fs.ReadFile(repository, name)
			if err != nil {
				return err
			}
			target := filepath.Join(folder, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o755), os.WriteFile(target, data, 0o644)); err != nil {
				return err
			}
		}
	}
	return nil
}

func zipped(files fs.FS) ([]byte, error) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	err := errors.Join(writer.AddFS(files), writer.Close())
	return archive.Bytes(), err
}

// tarred writes its own headers, since tar's AddFS would copy the packer's
// user name, and on Windows would lose the binary's permission to run.
func tarred(files fs.FS) ([]byte, error) {
	var archive bytes.Buffer
	compressor := gzip.NewWriter(&archive)
	writer := tar.NewWriter(compressor)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		header := &tar.Header{Name: name, Size: int64(len(data)), Mode: 0o644, ModTime: info.ModTime()}
		if path.Base(name) == "ncsrun" {
			header.Mode = 0o755
		}
		if err := writer.WriteHeader(header); err != nil {
			return err
		}
		_, err = writer.Write(data)
		return err
	})
	err = errors.Join(err, writer.Close(), compressor.Close())
	return archive.Bytes(), err
}
