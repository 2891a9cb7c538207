package cli

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ncsrun/ncs/internal/spell"
	"github.com/ncsrun/ncs/luabind"
	"github.com/ncsrun/ncs/scripts"
)

//go:embed all:starter
var starter embed.FS

const mainScript = "main.lua"

func (a *app) initCommand() *cobra.Command {
	var example string
	command := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a starter game, its config and editor annotations",
		Long:  "Write a starter game, its config and editor annotations. A file that exists is left as it is.",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return usagef("unexpected argument %q; name one folder only", args[1])
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(command *cobra.Command, args []string) error {
			folder, script, files := append(args, ".")[0], mainScript, starterFiles()
			if command.Flags().Changed("example") {
				var err error
				if script, err = addExample(files, strings.TrimSuffix(example, ".lua"), folder); err != nil {
					return err
				}
			}
			return a.writeProject(folder, script, files)
		},
	}
	command.Flags().StringVar(&example, "example", "", "start from the game `NAME`: "+strings.Join(exampleNames(), ", "))
	_ = command.RegisterFlagCompletionFunc("example", cobra.FixedCompletions(exampleNames(), cobra.ShellCompDirectiveNoFileComp)) // The flag exists.
	return command
}

// starterFiles returns contents by path. What is embedded can always be read.
func starterFiles() map[string][]byte {
	files := map[string][]byte{".ncs/ncs.d.lua": []byte(luabind.Annotations())}
	_ = fs.WalkDir(starter, "starter", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			files[strings.TrimPrefix(path, "starter/")], _ = starter.ReadFile(path)
		}
		return nil
	})
	return files
}

// exampleNames lists the scripts that are games, and not modules of them.
func exampleNames() (names []string) {
	paths, _ := fs.Glob(scripts.Files, "*.lua") // The pattern is sound.
	for _, path := range paths {
		if source, _ := scripts.Files.ReadFile(path); bytes.Contains(source, []byte("ncs.system(")) {
			names = append(names, strings.TrimSuffix(path, ".lua"))
		}
	}
	mains, _ := fs.Glob(scripts.Files, "*/"+mainScript)
	for _, path := range mains {
		names = append(names, strings.TrimSuffix(path, "/"+mainScript))
	}
	slices.Sort(names)
	return names
}

// addExample puts a game in the starter's place, with all that loading it reads.
// Beside another game it goes by its own name, which it returns.
func addExample(files map[string][]byte, name, folder string) (script string, err error) {
	if names := exampleNames(); !slices.Contains(names, name) {
		return "", usagef("there is no example %q%s\nthe examples are %s", name, spell.Hint(name, names), strings.Join(names, ", "))
	}
	if _, err := fs.Stat(scripts.Files, name+"/"+mainScript); err == nil {
		return addExampleFolder(files, name, folder), nil
	}
	own := name + ".lua"
	var read []string
	loaded, err := luabind.Load(luabind.Options{Path: own, FS: scripts.Files, OnFile: func(path string) { read = append(read, path) }})
	if err != nil {
		return "", err
	}
	loaded.Close()
	for _, path := range read {
		if data, err := scripts.Files.ReadFile(path); err == nil {
			files[path] = data
		}
	}
	source := files[own]
	delete(files, own)
	delete(files, mainScript)
	named := func(script string) []byte { return bytes.ReplaceAll(source, []byte("scripts/"+own), []byte(script)) }
	script = mainScript
	if present, err := os.ReadFile(filepath.Join(folder, script)); err == nil && !bytes.Equal(present, named(script)) {
		script = own
	}
	files[script] = named(script)
	return script, nil
}

// addExampleFolder is addExample for a game with a folder of its own. Beside
// another game it keeps that folder, lest their modules' names clash.
func addExampleFolder(files map[string][]byte, name, folder string) (script string) {
	contents := func(path, prefix string) []byte {
		data, _ := scripts.Files.ReadFile(name + "/" + path) // It is embedded.
		return bytes.ReplaceAll(data, []byte("scripts/"+name+"/"), []byte(prefix))
	}
	prefix := ""
	if present, err := os.ReadFile(filepath.Join(folder, mainScript)); err == nil && !bytes.Equal(present, contents(mainScript, "")) {
		prefix = name + "/"
	}
	delete(files, mainScript)
	_ = fs.WalkDir(scripts.Files, name, func(path string, entry fs.DirEntry, _ error) error {
		if path = strings.TrimPrefix(path, name+"/"); !entry.IsDir() {
			files[prefix+path] = contents(path, prefix)
		}
		return nil
	})
	return prefix + mainScript
}

func (a *app) writeProject(folder, script string, files map[string][]byte) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(folder, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return usageError{err}
		}
		switch err := writeNewFile(path, files[name]); {
		case err == nil:
			a.console.Say("wrote " + path)
		case errors.Is(err, fs.ErrExist):
			a.console.Say("kept  " + path + ", which already exists")
		default:
			return usageError{err}
		}
	}
	a.console.Say(fmt.Sprintf("\nplay it:  ncsrun %s --ui\ntest it:  ncsrun test %[1]s", filepath.Join(folder, script)))
	return nil
}

// writeNewFile leaves no half file, which a second try would then keep.
func writeNewFile(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
