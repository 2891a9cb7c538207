package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ncsrun/ncs/cmd/internal/console"
	"github.com/ncsrun/ncs/internal/quantity"
	"github.com/ncsrun/ncs/internal/textfile"
	"github.com/ncsrun/ncs/runtime"
)

func (a *app) testCommand() *cobra.Command {
	var pattern string
	command := &cobra.Command{
		Use:   "test [FILE_OR_DIR...]",
		Short: "Run the ncs.test cases of scripts, or of the working folder",
		Args:  cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, paths []string) error {
			wanted, err := regexp.Compile(pattern)
			if err != nil {
				return usagef("--run: %w", err)
			}
			if len(paths) == 0 {
				paths = []string{"."}
			}
			scripts, err := findTestScripts(paths)
			if err != nil {
				return usageError{err}
			}
			return a.test(scripts, wanted)
		},
	}
	command.Flags().StringVar(&pattern, "run", "", "run only the cases whose names match this `REGEXP`")
	return a.scriptCommand(command)
}

func (a *app) test(scripts []string, wanted *regexp.Regexp) error {
	passed, failed, code := 0, 0, 0
	ctx := a.interrupts.afterTick
	for _, script := range scripts {
		if ctx.Err() != nil {
			break
		}
		results, err := runtime.Test(ctx, a.options(script), wanted.MatchString)
		if err != nil {
			a.say("FAIL  "+script+" did not load", "FAIL", console.Red)
			failed, code = failed+1, max(code, a.fail(err))
			continue
		}
		for result := range results {
			title := fmt.Sprintf("%s: %s (%s)", script, result.Name, quantity.Duration(result.Duration))
			if result.Err != nil {
				failed, code = failed+1, max(code, exitFailure)
				a.say("FAIL  "+title+strings.ReplaceAll("\n"+runtime.Describe(result.Err), "\n", "\n      "), "FAIL", console.Red)
			} else if passed++; !a.flags.quiet {
				a.say("ok    "+title, "ok", console.Green)
			}
		}
	}
	switch {
	case ctx.Err() != nil:
		return errors.New("interrupted before all the tests had run")
	case passed+failed == 0:
		return errors.New("no tests were found; declare one with ncs.test(name, fn)")
	case failed > 0 || !a.flags.quiet:
		a.console.Say(fmt.Sprintf("%d passed, %d failed", passed, failed))
	}
	return exitCode(code)
}

var mentionsTest = regexp.MustCompile(`\.\s*test\b`)

// findTestScripts takes files as they are. From a folder it takes the Lua files
// that mention .test, since the others may be modules that cannot run alone.
func findTestScripts(paths []string) ([]string, error) {
	var scripts []string
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			scripts = append(scripts, root)
			continue
		}
		err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			hidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
			switch {
			case hidden && entry.IsDir():
				return fs.SkipDir
			case err != nil || hidden || entry.IsDir() || !strings.EqualFold(filepath.Ext(name), ".lua"):
				return err
			}
			path := filepath.Join(root, name)
			data, err := os.ReadFile(path)
			// A file that cannot be decoded is kept, so that loading it says why.
			if text, damaged := textfile.Decode(data); damaged != nil || mentionsTest.Match(text) {
				scripts = append(scripts, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return scripts, nil
}
