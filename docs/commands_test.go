package docs_test

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	shellWord   = regexp.MustCompile(`'[^']*'|"[^"]*"|#.*|\S+`)
	assignment  = regexp.MustCompile(`^[A-Z_0-9]+=`)
	placeholder = regexp.MustCompile(`^[A-Z]+$`)
	largeCount  = regexp.MustCompile(`^(\w+)=(\d{4,}|[\d.]+[kKM])$`)
)

// split cuts a command into words, without its comment or the variables set before it.
func split(command string) (words []string) {
	for _, word := range shellWord.FindAllString(command, -1) {
		switch {
		case word[0] == '\'' || word[0] == '"':
			words = append(words, word[1:len(word)-1])
		case word[0] != '#' && (words != nil || !assignment.MatchString(word)):
			words = append(words, word)
		}
	}
	return words
}

// mention runs a command in prose. Where that only names a subcommand, the subcommand must exist.
func (r *reader) mention(t *testing.T, words []string) {
	namesOnly := len(words) == 2 && words[1] != "init" && !strings.HasSuffix(words[1], ".lua")
	if words[0] != "ncsrun" || !namesOnly && !slices.ContainsFunc(words, placeholder.MatchString) {
		r.command(t, words)
	} else if !strings.Contains(run(t, r.folder, installed("ncsrun"), "--help"), " "+words[1]+" ") {
		t.Errorf("the help of ncsrun does not list %q", words[1])
	}
}

func (r *reader) command(t *testing.T, words []string) {
	if len(words) == 0 {
		return
	}
	switch arguments := words[1:]; words[0] {
	case "ncsrun":
		r.pipeline(t, arguments)
	case "go":
		r.goCommand(t, arguments)
	case "cd":
		r.within = filepath.Join(r.within, arguments[0])
	case "npm":
		r.npm(t, arguments)
	case "curl":
		r.curl(t, arguments)
	default:
		t.Fatalf("no way to run %q", words)
	}
}

// pipeline runs ncsrun, and stands in for a `| jq .key` after it.
func (r *reader) pipeline(t *testing.T, arguments []string) {
	pipe := slices.Index(arguments, "|")
	if pipe < 0 {
		r.ncsrun(t, arguments...)
		return
	}
	var object map[string]any
	must(t, json.Unmarshal([]byte(r.ncsrun(t, arguments[:pipe]...)), &object))
	filter := strings.Join(arguments[pipe+1:], " ")
	if _, found := object[strings.TrimPrefix(filter, "jq .")]; !found {
		t.Errorf("%q finds nothing in the output", filter)
	}
}

// ncsrun runs the command with small counts and few ticks.
func (r *reader) ncsrun(t *testing.T, arguments ...string) string {
	t.Helper()
	for i, argument := range arguments {
		if i > 0 && arguments[i-1] == "-p" {
			arguments[i] = largeCount.ReplaceAllString(argument, "$1=200")
		}
	}
	if arguments[0] == "tune" {
		arguments = append(arguments, "--rounds", "3")
	}
	if arguments[0] == "tune" || strings.HasSuffix(arguments[0], ".lua") || slices.Contains(arguments, "--ticks") {
		arguments = append(arguments, "--ticks", "10") // the last one wins
	}
	return run(t, r.folder, installed("ncsrun"), arguments...)
}

// npm checks that the command has what it needs, since running it takes the network.
func (r *reader) npm(t *testing.T, arguments []string) {
	var manifest struct{ Scripts map[string]string }
	must(t, json.Unmarshal([]byte(read(t, filepath.Join(r.within, "package.json"))), &manifest))
	if arguments[0] == "test" {
		arguments = []string{"run", "test"}
	}
	if arguments[0] == "ci" {
		read(t, filepath.Join(r.within, "package-lock.json"))
	} else if arguments[0] != "run" || manifest.Scripts[arguments[1]] == "" {
		t.Errorf("package.json has no script for %q", arguments)
	}
}

// curl sends the request of `curl URL -d BODY` to the inspector of a game that it starts.
func (r *reader) curl(t *testing.T, arguments []string) {
	if len(arguments) != 3 || arguments[1] != "-d" {
		t.Fatalf("no way to run curl %q", arguments)
	}
	game := command(t, r.folder, installed("ncsrun"), r.script, "--ui")
	messages, err := game.StderrPipe()
	must(t, err)
	must(t, game.Start())
	defer func() { _, _ = game.Process.Kill(), game.Wait() }()
	address := inspectorAddress(t, messages)
	request, err := url.Parse(strings.ReplaceAll(arguments[0], "$TOKEN", address.Query().Get("token")))
	must(t, err)
	request.Host = address.Host
	reply, err := http.Post(request.String(), "application/x-www-form-urlencoded", strings.NewReader(arguments[2]))
	must(t, err)
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		t.Errorf("%s: %s", request.Path, reply.Status)
	}
}

func inspectorAddress(t *testing.T, messages io.Reader) *url.URL {
	for lines := bufio.NewScanner(messages); lines.Scan(); {
		if text, found := strings.CutPrefix(lines.Text(), "inspector: "); found {
			address, err := url.Parse(text)
			must(t, err)
			return address
		}
	}
	t.Fatal("the game printed no address")
	return nil
}
