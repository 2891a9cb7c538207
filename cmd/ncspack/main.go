// Ncspack builds the release archives of ncsrun. Run it from the root of a clone:
//
//	go run ./cmd/ncspack [-version v1.0.0] [-out dist] [OS/ARCH...]
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var everyTarget = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func main() {
	version := flag.String("version", "", "the release's `name`; by default what git describe says")
	out := flag.String("out", "dist", "the `folder` for the archives")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = everyTarget
	}
	if err := release(*version, *out, targets); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func release(version, out string, targets []string) error {
	if _, err := os.Stat("cmd/ncsrun"); err != nil {
		return errors.New("run this from the root of the repository")
	}
	if version == "" {
		described, err := exec.Command("git", "describe", "--tags", "--always", "--dirty").Output()
		if err != nil {
			return fmt.Errorf("git cannot name this version (%w); give -version", err)
		}
		version = strings.TrimSpace(string(described))
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		name, archive, err := pack(version, target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o666); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums, 0o666)
}

// pack makes one target's archive, which unpacks into a folder of its own name.
func pack(version, target string) (name string, archive []byte, err error) {
	system, processor, ok := strings.Cut(target, "/")
	if !ok {
		return "", nil, errors.New("write a target as OS/ARCH, such as linux/amd64")
	}
	stage, err := os.MkdirTemp("", "ncspack")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	name = fmt.Sprintf("ncsrun-%s-%s-%s", version, system, processor)
	folder := filepath.Join(stage, name)
	if err := copyManual(os.DirFS("."), folder); err != nil {
		return "", nil, err
	}
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X main.release="+version, "-o", folder, "./cmd/ncsrun")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
	if output, err := build.CombinedOutput(); err != nil {
		return "", nil, fmt.Errorf("%w\n%s", err, output)
	}
	if system == "windows" {
		archive, err = zipped(os.DirFS(stage))
		return name + ".zip", archive, err
	}
	archive, err = tarred(os.DirFS(stage))
	return name + ".tar.gz", archive, err
}
