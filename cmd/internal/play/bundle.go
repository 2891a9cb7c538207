package play

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/runtime"
)

// Bundle is a game's files as a zip archive, which may follow a program in one file.
type Bundle struct {
	// Name and Script are the archive's comment.
	Name   string `json:"ncsplay_game"`
	Script string `json:"script"`
	Files  fs.FS  `json:"-"`
}

// ReadBundle returns nil for a file that holds no game.
func ReadBundle(file io.ReaderAt, size int64) *Bundle {
	archive, err := zip.NewReader(file, size)
	var b Bundle
	if err != nil || json.Unmarshal([]byte(archive.Comment), &b) != nil || b.Name == "" {
		return nil
	}
	b.Files = archive
	return &b
}

// OpenBundle is ReadBundle for a path. The file of a bundle stays open.
func OpenBundle(path string) *Bundle {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	if info, err := file.Stat(); err == nil {
		if b := ReadBundle(file, info.Size()); b != nil {
			return b
		}
	}
	file.Close()
	return nil
}

// FindGame takes a game's folder, or its main script.
func FindGame(path string) (*Bundle, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	folder, script := path, ""
	if !info.IsDir() {
		folder, script = filepath.Dir(path), filepath.Base(path)
	}
	whole, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	b := &Bundle{Name: filepath.Base(whole), Script: script, Files: os.DirFS(folder)}
	if script != "" {
		if script != "main.lua" {
			b.Name = strings.TrimSuffix(script, filepath.Ext(script))
		}
		return b, nil
	}
	scripts, _ := fs.Glob(b.Files, "*.lua") // The pattern is sound.
	scripts = slices.DeleteFunc(scripts, func(name string) bool { return strings.HasSuffix(name, ".d.lua") || name[0] == '.' })
	for _, name := range scripts {
		if name == "main.lua" || b.Script == "" && (len(scripts) == 1 || name == b.Name+".lua" || name == "game.lua") {
			b.Script = name
		}
	}
	if b.Script == "" {
		return nil, fmt.Errorf("%s has no main.lua; name the main script in place of its folder", path)
	}
	return b, nil
}

// Options says how to run the game from its files.
func (b *Bundle) Options(options runtime.Options) runtime.Options {
	options.Script, options.FS = b.Script, b.Files
	return options
}

// Write archives the files, apart from hidden ones, saved slots, and games that were packed earlier.
func (b *Bundle) Write(out io.Writer) error {
	archive := zip.NewWriter(out)
	comment, _ := json.Marshal(b) // It holds only strings.
	return errors.Join(archive.SetComment(string(comment)), b.addFolder(archive, "."), archive.Close())
}

// WebBundle is the name of the archive in a web page's folder.
const WebBundle = "game.zip"

// addFolder follows links, which fs.WalkDir would not. The system ends a circle of them with an error.
func (b *Bundle) addFolder(archive *zip.Writer, folder string) error {
	entries, err := fs.ReadDir(b.Files, folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := strings.TrimPrefix(folder+"/"+entry.Name(), "./")
		if entry.Name()[0] == '.' || strings.HasPrefix(name, "saves/") && strings.HasSuffix(name, ".ncs") {
			continue
		}
		info, err := fs.Stat(b.Files, name)
		switch {
		case err != nil:
		case info.IsDir() && !b.isPacked(name+"/"+WebBundle):
			err = b.addFolder(archive, name)
		case info.Mode().IsRegular() && !b.isPacked(name):
			err = b.addFile(archive, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *Bundle) isPacked(name string) bool {
	file, err := b.Files.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	data, seekable := file.(io.ReaderAt)
	return err == nil && seekable && ReadBundle(data, info.Size()) != nil
}

func (b *Bundle) addFile(archive *zip.Writer, name string) error {
	data, err := fs.ReadFile(b.Files, name)
	if err != nil {
		return err
	}
	out, err := archive.Create(name)
	if err == nil {
		_, err = out.Write(data)
	}
	return err
}
