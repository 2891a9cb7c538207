package lua51_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"golang.org/x/text/encoding/unicode"

	"github.com/ncsrun/ncs/internal/lua51"
)

func folderWith(t *testing.T, files map[string]string) string {
	folder := filepath.Join(t.TempDir(), "mes jeux d'été")
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const text = "-- é\nlocal s = [[é\n]]\nerror(s)\n"
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	files := map[string]string{
		"mark.lua": "\xef\xbb\xbf" + text, "crlf.lua": windows, "shebang.lua": "#!/usr/bin/env ncsrun " + text,
		"all three.lua": "\xef\xbb\xbf#!ncsrun " + windows, "little.lua": little, "größe.lua": big,
	}
	s := open(t, lua51.Options{Folders: []string{folderWith(t, files)}})
	for name := range files {
		failure := s.mustFail(t, "dofile[["+name+"]]")
		if failure.Error() != name+":4: é\n" || failure.SourceLine != "error(s)" {
			t.Errorf("%s: %s", name, describe(failure))
		}
	}
}

func TestSyntaxErrorsHaveAPlace(t *testing.T) {
	s := open(t, lua51.Options{FS: fstest.MapFS{"bad.lua": {Data: []byte("x = 1\nif x != 2 then end")}}})
	for _, program := range []string{"require 'bad'", "dofile 'bad.lua'", "assert(loadfile 'bad.lua')"} {
		if failure := s.mustFail(t, program); !strings.Contains(failure.Error(), "bad.lua:2: 'then' expected near '!' (Lua has no !=; write ~=)") {
			t.Errorf("%s: %s", program, describe(failure))
		}
	}
	for program, want := range map[string]string{
		"\nlocal function f()\n" + strings.Repeat("local a ", 201) + "end":            "program.lua:2: function has more than 200 local variables",
		"return function() while x do " + strings.Repeat("x = 1 ", 70000) + "end end": "function is too long",
		"\x1bLuaQ": "precompiled",
	} {
		if got := s.mustFail(t, program).Error(); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestScriptsReachOnlyTheirFolders(t *testing.T) {
	top := folderWith(t, map[string]string{"secret.lua": "return 1", "game/lib/a.lua": "return 'a'", "game/b/init.lua": "return 'b'", "extra/c.lua": "return 'c'"})
	game := filepath.Join(top, "game")
	s := open(t, lua51.Options{Folders: []string{game, filepath.Join(top, "extra")}})
	got := s.mustRun(t, `package.path = package.path .. ";lib/?.lua"
		return require "lib.a" .. require "a" .. require "b" .. require "c" .. dofile "b/../lib\\a.lua"`)
	if got.String() != "aabca" {
		t.Error(got)
	}
	escapes := []string{"dofile '../secret.lua'", "dofile[[" + filepath.Join(top, "secret.lua") + "]]", "require '../secret'",
		"assert(loadfile 'lib/../../secret.lua')", "package.path = '../?.lua' require 'secret'"}
	if os.Symlink(filepath.Join("..", "secret.lua"), filepath.Join(game, "link.lua")) == nil && os.Symlink(top, filepath.Join(game, "up")) == nil {
		escapes = append(escapes, "dofile 'link.lua'", "dofile 'up/secret.lua'")
	}
	for _, program := range escapes {
		if failure := s.mustFail(t, program); !strings.Contains(failure.Message, "outside the script's folder") {
			t.Errorf("%s: %v", program, failure)
		}
	}
	if _, err := s.ReadFile("lib"); err == nil || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("reading a folder: %v", err)
	}
}

func TestAnyPathIntoAFolderIsInReach(t *testing.T) {
	top := folderWith(t, map[string]string{"secret.lua": "return 's'", "game/lib/a.lua": "return 'a'", "extra/c.lua": "return 'c'"})
	game, extra := filepath.Join(top, "game"), filepath.Join(top, "extra")
	if err := errors.Join(
		os.Symlink(filepath.Join(game, "lib", "a.lua"), filepath.Join(game, "absolute.lua")),
		os.Symlink(filepath.Join("..", "extra"), filepath.Join(game, "shared")),
		os.Symlink(game, filepath.Join(extra, "alias")),
	); err != nil {
		t.Skip(err)
	}
	program := `return require "absolute" .. require "shared.c" .. dofile "../extra/c.lua" .. dofile "../game/lib/a.lua" .. dofile[[` + filepath.Join(extra, "c.lua") + "]]"
	for _, first := range []string{game, filepath.Join(extra, "alias")} {
		s := open(t, lua51.Options{Folders: []string{first, extra}})
		if got := s.mustRun(t, program).String(); got != "accac" {
			t.Errorf("from %s: %s", first, got)
		}
		if _, err := s.ReadFile(filepath.Join(extra, "absent.lua")); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a missing file in reach: %v", err)
		}
	}
	s := open(t, lua51.Options{Folders: []string{game}, AllowIO: true})
	if got := s.mustRun(t, program+` .. dofile "../secret.lua"`).String(); got != "accacs" {
		t.Errorf("with AllowIO: %s", got)
	}
}

func TestReadsCanBeRecordedAndServedBack(t *testing.T) {
	const program = "return require 'b' .. tostring(loadfile 'absent.lua')"
	first, second := folderWith(t, map[string]string{"a.lua": ""}), folderWith(t, map[string]string{"b.lua": "return 'b'"})
	recorded := fstest.MapFS{}
	var looked []string
	live := open(t, lua51.Options{Folders: []string{first, second}, OnRead: func(read lua51.FileRead) {
		if looked = append(looked, fmt.Sprint(read.Path, read.Found)); read.Found {
			recorded[read.Name] = &fstest.MapFile{Data: read.Data}
		}
	}}).mustRun(t, program)
	want := []string{filepath.Join(first, "b.luafalse"), filepath.Join(second, "b.luatrue"), filepath.Join(first, "absent.luafalse"), filepath.Join(second, "absent.luafalse")}
	if !slices.Equal(looked, want) {
		t.Errorf("looked at %q, want %q", looked, want)
	}
	if replayed := open(t, lua51.Options{FS: recorded}).mustRun(t, program); replayed != live {
		t.Errorf("replayed %v, live %v", replayed, live)
	}
}

func TestSourceGivesTheOriginalTree(t *testing.T) {
	s := open(t, lua51.Options{})
	method := s.mustRun(t, "local t, up = {}, 1\nfunction t:first() end function t:swap(a) a, up = -up, a .. #self ^ 2 end return t.swap").(*lua.LFunction)
	file, tree := s.Source(method.Proto)
	if file != "program.lua" || tree.Line() != 2 || !slices.Equal(tree.ParList.Names, []string{"self", "a"}) {
		t.Fatalf("got %s, %+v", file, tree)
	}
	if _, ok := tree.Stmts[0].(*ast.AssignStmt).Rhs[0].(*ast.UnaryMinusOpExpr); !ok {
		t.Error("the tree has been rewritten")
	}
	if !slices.Equal(method.Proto.DbgUpvalues, []string{"up"}) {
		t.Errorf("upvalues are %q", method.Proto.DbgUpvalues)
	}
}
