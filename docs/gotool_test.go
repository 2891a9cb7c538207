package docs_test

import (
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func (r *reader) goCommand(t *testing.T, arguments []string) {
	switch last := arguments[len(arguments)-1]; arguments[0] {
	case "run":
		r.goRun(t, arguments[1], arguments[2:])
	case "install": // TestMain has installed them all
		_, err := exec.LookPath(installed(strings.TrimPrefix(last, "./cmd/")))
		must(t, err)
	case "doc":
		r.testSource(t, last)
	case "test":
		r.goTest(t, arguments[1:])
	case "mod", "work":
		setUpModule(t, r.folder, arguments)
	default:
		t.Fatalf("no way to run go %q", arguments)
	}
}

func (r *reader) goRun(t *testing.T, directory string, arguments []string) {
	program := installed(path.Base(directory))
	flags, operands := cutFlags(arguments)
	switch directory {
	case "./cmd/ncsrun":
		r.pipeline(t, arguments)
	case "./cmd/ncsbench":
		small := []string{"-shrink", "5000", "-rounds", "1"}
		// It builds ncsrun, so it runs in the clone, as `go run` does.
		if run(t, root, program, slices.Concat(flags, small, operands)...) == "" {
			t.Errorf("%q names no workload", operands)
		}
	case "./cmd/ncsplay": // a window needs a display and a page takes minutes, so --help stops those once the flags are accepted
		if arguments[0] != "pack" || slices.Contains(arguments, "--web") {
			arguments = append(arguments, "--help")
		}
		run(t, r.folder, program, arguments...)
	case "./cmd/ncspack": // cross-building takes minutes, so -h stops it once it has accepted the flags
		run(t, r.folder, program, slices.Concat(flags, []string{"-h"})...)
		for _, target := range operands {
			if !strings.Contains(read(t, filepath.Join(root, directory, "main.go")), `"`+target+`"`) {
				t.Errorf("%s is not a target", target)
			}
		}
	default:
		t.Fatalf("no way to run %s", directory)
	}
}

// cutFlags splits the arguments of a program whose flags all take a value.
func cutFlags(arguments []string) (flags, operands []string) {
	end := 0
	for ; end < len(arguments) && strings.HasPrefix(arguments[end], "-"); end++ {
		if !strings.Contains(arguments[end], "=") {
			end++
		}
	}
	return arguments[:end], arguments[end:]
}

var (
	selects   = map[string]string{"run": "Test|Example|Fuzz", "bench": "Benchmark", "fuzz": "Fuzz"}
	goOwnFlag = regexp.MustCompile(`^(v|race|short|count|timeout|exec|cpu|p|benchtime|benchmem|fuzztime)$`)
)

// goTest checks that the packages exist, and have the tests and flags that the command names.
func (r *reader) goTest(t *testing.T, arguments []string) {
	var source string
	for i, argument := range arguments {
		if strings.HasPrefix(argument, ".") && (i == 0 || selects[strings.TrimPrefix(arguments[i-1], "-")] == "") {
			source += r.testSource(t, argument)
		}
	}
	if source == "" {
		source = r.testSource(t, ".")
	}
	for i, argument := range arguments {
		flag, isFlag := strings.CutPrefix(argument, "-")
		name, value, joined := strings.Cut(flag, "=")
		switch {
		case !isFlag || goOwnFlag.MatchString(name):
		case selects[name] != "":
			if !joined {
				value = arguments[i+1]
			}
			findFunctions(t, source, selects[name], value)
		case !regexp.MustCompile(`flag\.\w+\("` + name + `"`).MatchString(source):
			t.Errorf("the tests have no flag -%s", name)
		}
	}
}

// findFunctions requires a match for the pattern and, if it is a plain list, for each alternative.
func findFunctions(t *testing.T, source, kinds, pattern string) {
	pattern, _, _ = strings.Cut(pattern, "/")
	alternatives := []string{pattern}
	if !strings.Contains(pattern, "(") {
		alternatives = strings.Split(pattern, "|")
	}
	functions := regexp.MustCompile(`(?m)^func ((?:`+kinds+`)\w*)`).FindAllStringSubmatch(source, -1)
	for _, alternative := range alternatives {
		wanted := regexp.MustCompile(alternative)
		if alternative != "^$" && !slices.ContainsFunc(functions, func(match []string) bool { return wanted.MatchString(match[1]) }) {
			t.Errorf("no %s function matches %q", kinds, alternative)
		}
	}
}

// testSource joins the test files of the packages that a pattern names. There must be some.
func (r *reader) testSource(t *testing.T, pattern string) string {
	directory, deep := strings.CutSuffix(pattern, "/...")
	directory = filepath.Join(r.within, directory)
	var source strings.Builder
	must(t, filepath.WalkDir(directory, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != directory && (!deep || entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case strings.HasSuffix(file, "_test.go"):
			source.WriteString(read(t, file))
		}
		return nil
	}))
	if source.Len() == 0 {
		t.Fatalf("%s has no tests", pattern)
	}
	return source.String()
}
