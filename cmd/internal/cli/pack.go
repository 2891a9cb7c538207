package cli

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	goruntime "runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ncsrun/ncs/cmd/internal/play"
	"github.com/ncsrun/ncs/internal/atomicfile"
	"github.com/ncsrun/ncs/runtime"
)

//go:embed web.html
var webPage string

func (a *app) packCommand() *cobra.Command {
	var output, player string
	var web bool
	command := &cobra.Command{
		Use:     "pack FOLDER",
		Short:   "Write a game as one executable, or as a web page",
		Example: "  ncsplay pack mygame\n  ncsplay pack mygame/other.lua -o other\n  go run ./cmd/ncsplay pack mygame --web",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usagef("name one game's folder, as in `ncsplay pack mygame`")
			}
			if web && player != "" {
				return usagef("--player cannot go with --web")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			game, archive, err := a.bundle(args[0])
			if err != nil {
				return err
			}
			if web {
				output = cmp.Or(output, game.Name+"-web")
				err = packPage(output, game.Name, archive)
			} else {
				output, err = packProgram(output, player, game.Name, archive)
			}
			if err != nil {
				return err
			}
			return a.print("wrote " + output)
		},
	}
	flags := command.Flags()
	flags.FuncP("output", "o", "write to `PATH`, not to NAME-SYSTEM or NAME-web in the working folder", fileName(&output))
	flags.Func("player", "pack with the ncsplay in `FILE`, which may be built for another system", fileName(&player))
	flags.BoolVar(&web, "web", false, "write the folder of a static web page; this needs Go, and a clone as the working folder")
	return command
}

// bundle archives a game, and makes sure that it loads from the archive alone.
func (a *app) bundle(path string) (*play.Bundle, []byte, error) {
	game, err := play.FindGame(path)
	var archive bytes.Buffer
	if err == nil {
		err = game.Write(&archive)
	}
	if err != nil {
		return nil, nil, usagef("cannot pack %s: %w", path, err)
	}
	packed := play.ReadBundle(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	trial, err := runtime.Open(a.interrupts.atOnce, packed.Options(runtime.Options{Stdout: io.Discard, Log: a.log}))
	if err != nil {
		return nil, nil, err
	}
	trial.Close()
	return game, archive.Bytes(), nil
}

func packProgram(output, player, name string, archive []byte) (path string, err error) {
	if player != "" && output == "" {
		return "", usagef("--player needs -o, since a name's ending depends on the system")
	}
	if output == "" {
		if output = name + "-" + goruntime.GOOS; goruntime.GOOS == "windows" {
			output += ".exe"
		}
	}
	if player == "" {
		if player, err = os.Executable(); err != nil {
			return "", err
		}
	}
	program, err := os.ReadFile(player)
	if err != nil {
		return "", usagef("--player: %w", err)
	}
	if _, err := os.Stat(output); err == nil && play.OpenBundle(output) == nil {
		return "", usagef("%s exists and is not a packed game; name another file with -o", output)
	}
	err = atomicfile.Write(output, func(out io.Writer) error {
		_, err := out.Write(append(program, archive...))
		return err
	})
	if err = cmp.Or(err, os.Chmod(output, 0o755)); err != nil {
		return "", usagef("cannot write %s: %w", output, atomicfile.Cause(err))
	}
	return output, nil
}

func packPage(folder, name string, archive []byte) error {
	if entries, _ := os.ReadDir(folder); len(entries) > 0 && play.OpenBundle(filepath.Join(folder, play.WebBundle)) == nil {
		return usagef("%s holds other files than a packed game; name another folder with -o", folder)
	}
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", filepath.Join(folder, "ncsplay.wasm"), "github.com/ncsrun/ncs/cmd/ncsplay")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if said, err := build.CombinedOutput(); err != nil {
		return usagef("cannot build the player, which needs Go and a clone of ncsrun as the working folder: %w\n%s", err, bytes.TrimSpace(said))
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return fmt.Errorf("go env GOROOT: %w", err)
	}
	glue, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	write := func(file string, data []byte) error { return os.WriteFile(filepath.Join(folder, file), data, 0o666) }
	page := strings.ReplaceAll(webPage, "{{name}}", html.EscapeString(name))
	return cmp.Or(err, write(play.WebBundle, archive), write("wasm_exec.js", glue), write("index.html", []byte(page)))
}
