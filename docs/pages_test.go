package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// inline is the kind of a command inside a sentence or table.
const inline = "inline command"

type example struct {
	kind, text string
	line       int
}

type page struct {
	name, path     string
	examples       []example
	links, anchors []string
}

var (
	codeSpan      = regexp.MustCompile("`[^`]+`")
	inlineCommand = regexp.MustCompile("^`(ncsrun|go (run|test|install|doc)) ")
	link          = regexp.MustCompile(`\]\(([^)\s]+)`)
	heading       = regexp.MustCompile(`^#+ (.*)`)
	punctuation   = regexp.MustCompile(`[^\pL\pN _-]`)
)

func pages(t *testing.T) []page {
	paths, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	must(t, err)
	all := []page{parse(t, filepath.Join(root, "README.md"))}
	for _, path := range paths {
		all = append(all, parse(t, path))
	}
	return all
}

func parse(t *testing.T, path string) page {
	p := page{name: filepath.Base(path), path: path}
	var block *example
	for i, line := range strings.Split(read(t, path), "\n") {
		kind, fence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case fence && block == nil:
			block = &example{kind: kind, line: i + 1}
		case fence:
			p.examples, block = append(p.examples, *block), nil
		case block != nil:
			block.text += line + "\n"
		default:
			p.addProse(line, i+1)
		}
	}
	if block != nil {
		t.Fatalf("%s:%d: the block is never closed", p.name, block.line)
	}
	return p
}

func (p *page) addProse(line string, number int) {
	if title := heading.FindStringSubmatch(line); title != nil {
		words := punctuation.ReplaceAllString(strings.ToLower(title[1]), "")
		p.anchors = append(p.anchors, strings.ReplaceAll(words, " ", "-"))
	}
	for _, span := range codeSpan.FindAllString(line, -1) {
		if inlineCommand.MatchString(span) {
			p.examples = append(p.examples, example{inline, strings.ReplaceAll(strings.Trim(span, "`"), `\|`, "|"), number})
		}
	}
	for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(line, ""), -1) {
		if !strings.Contains(match[1], "://") {
			p.links = append(p.links, match[1])
		}
	}
}

func TestLinksResolve(t *testing.T) {
	for _, page := range pages(t) {
		for _, link := range page.links {
			file, anchor, anchored := strings.Cut(link, "#")
			target := page.path
			if file != "" {
				target = filepath.Join(filepath.Dir(page.path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page.name, link)
			} else if anchored && !slices.Contains(parse(t, target).anchors, anchor) {
				t.Errorf("%s links to %s, which has no such heading", page.name, link)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	all := pages(t)
	for _, page := range all[1:] {
		if !slices.Contains(all[0].links, "docs/"+page.name) {
			t.Errorf("the README has no link to %s", page.name)
		}
	}
}
