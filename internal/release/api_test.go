// Package release_test keeps the exported Go API on record in api.txt, so that a
// break cannot land unnoticed. To record an addition:
//
//	go test ./internal/release -update
package release_test

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "add new names to api.txt")

// publicPackages loads every package that another module can import.
func publicPackages(t *testing.T) (packages []*types.Package) {
	out, err := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}}\t{{.Name}}\t{{.Export}}", "../../...").Output()
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	load := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	for line := range strings.Lines(string(out)) {
		columns := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		path := columns[0]
		files[path] = columns[2]
		if strings.HasPrefix(path, "github.com/ncsrun/") && !strings.Contains(path, "/internal") && columns[1] != "main" && files[path] != "" {
			p, err := load.Import(path)
			if err != nil {
				t.Fatal(err)
			}
			packages = append(packages, p)
		}
	}
	return packages
}

// describe gives a line for a name, and one for each field and method of a type.
func describe(object types.Object) []string {
	name := object.Pkg().Name() + "." + object.Name()
	spell := func(t types.Type) string { return types.TypeString(unnamed(t), (*types.Package).Name) }
	if constant, ok := object.(*types.Const); ok {
		return []string{fmt.Sprint(name, " const ", spell(object.Type()), " = ", constant.Val())}
	}
	if _, ok := object.(*types.TypeName); !ok {
		return []string{name + " " + spell(object.Type())}
	}
	structure, isStruct := object.Type().Underlying().(*types.Struct)
	lines := []string{name + " type struct"}
	if !isStruct {
		lines[0] = name + " type " + spell(object.Type().Underlying())
	}
	for i := 0; isStruct && i < structure.NumFields(); i++ {
		if field := structure.Field(i); field.Exported() {
			lines = append(lines, strings.TrimSpace(name+"."+field.Name()+" "+spell(field.Type())+" "+structure.Tag(i)))
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, name+"."+method.Obj().Name()+" "+spell(method.Type()))
		}
	}
	return lines
}

// unnamed drops the names of a plain function's parameters, which callers cannot depend on.
func unnamed(t types.Type) types.Type {
	signature, ok := t.(*types.Signature)
	if !ok || signature.TypeParams().Len() > 0 {
		return t
	}
	blank := func(tuple *types.Tuple) *types.Tuple {
		var variables []*types.Var
		for v := range tuple.Variables() {
			variables = append(variables, types.NewParam(token.NoPos, nil, "", v.Type()))
		}
		return types.NewTuple(variables...)
	}
	return types.NewSignatureType(nil, nil, nil, blank(signature.Params()), blank(signature.Results()), signature.Variadic())
}

func TestTheExportedAPIIsOnRecord(t *testing.T) {
	var current []string
	for _, p := range publicPackages(t) {
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() {
				current = append(current, describe(object)...)
			}
		}
	}
	slices.Sort(current)
	text, err := os.ReadFile("api.txt")
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range recorded {
		if !slices.Contains(current, line) {
			t.Errorf("removed or changed, which breaks programs: %s", line)
		}
	}
	if *update && !t.Failed() {
		if err := os.WriteFile("api.txt", []byte(strings.Join(current, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range current {
		if !slices.Contains(recorded, line) {
			t.Errorf("not on record; if it can be supported for good, run with -update: %s", line)
		}
	}
}
