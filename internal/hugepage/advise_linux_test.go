package hugepage

import (
	"os"
	"regexp"
	"runtime"
	"testing"
)

func TestLargeSlicesAreAdvised(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no huge pages")
	}
	slice := Make[byte](2 * threshold)
	maps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Skip(err)
	}
	if !regexp.MustCompile(`VmFlags:.* hg`).Match(maps) {
		t.Fatal("no mapping asks for huge pages")
	}
	runtime.KeepAlive(slice)
}
