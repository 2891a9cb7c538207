package luabind_test

import (
	"path/filepath"
	"testing"

	"github.com/ncsrun/ncs/runtime"
)

// TestContract runs the ncs.test cases of testdata/contract, compiled and not.
func TestContract(t *testing.T) {
	scripts, err := filepath.Glob("testdata/contract/*_test.lua")
	if err != nil || len(scripts) == 0 {
		t.Fatal("no scripts", err)
	}
	for _, script := range scripts {
		for mode, noCompile := range map[string]bool{"compiled": false, "interpreted": true} {
			t.Run(filepath.Base(script)+"/"+mode, func(t *testing.T) {
				results, err := runtime.Test(t.Context(), runtime.Options{Script: script, NoCompile: noCompile, Log: func(runtime.Message) {}}, nil)
				if err != nil {
					t.Fatal(runtime.Describe(err))
				}
				ran := 0
				for result := range results {
					if ran++; result.Err != nil {
						t.Errorf("%s: %s", result.Name, runtime.Describe(result.Err))
					}
				}
				if ran == 0 {
					t.Error("the script has no tests")
				}
			})
		}
	}
}
