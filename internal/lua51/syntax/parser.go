package syntax

import "fmt"

const (
	// maxNesting is 5.1's bound on blocks, brackets and right-hand operands.
	maxNesting = 200
	// maxChain bounds what deepens the tree without nesting the source: runs of
	// operators, of calls and indexes, and of elseif.
	maxChain = 5000
)

type parser struct {
	lexer    lexer
	token    token
	previous token
	nesting  int
	chain    int
	vararg   bool // the function being read may use ...
	inLoop   bool
}

func (p *parser) advance() { p.previous, p.token = p.token, p.lexer.next() }

// following returns the kind of the token after the current one.
func (p *parser) following() string {
	ahead := p.lexer
	return ahead.next().kind
}

func (p *parser) accept(kind string) bool {
	if p.token.kind != kind {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(kind string) {
	if !p.accept(kind) {
		p.unexpected("'" + kind + "' expected")
	}
}

// close expects the partner of a token on the given line, and returns its own line.
func (p *parser) close(kind, opener string, line int) int {
	if p.token.kind != kind && p.token.line != line {
		p.unexpected(fmt.Sprintf("'%s' expected (to close '%s' at line %d)", kind, opener, line))
	}
	p.expect(kind)
	return p.previous.line
}

func (p *parser) name() string {
	p.expect(nameToken)
	return p.previous.value
}

func (p *parser) unexpected(problem string) {
	near := endOfFile
	if p.token.kind != endOfFile {
		near = shorten(p.lexer.text[p.token.start:p.token.end])
	}
	if advice := p.advice(); advice != "" {
		Fail(p.token.line, "%s near '%s' (%s)", problem, near, advice)
	}
	Fail(p.token.line, "%s near '%s'", problem, near)
}

// descend counts one level of nesting, and returns what to give to ascend.
func (p *parser) descend() (chain int) {
	if p.nesting++; p.nesting > maxNesting {
		p.tooDeep("chunk has too many syntax levels: code is nested more than %d deep (the nesting limit)", maxNesting)
	}
	return p.chain
}

func (p *parser) ascend(chain int) { p.nesting, p.chain = p.nesting-1, chain }

// lengthen counts one more link of a chain, until the enclosing ascend.
func (p *parser) lengthen() {
	if p.chain++; p.chain > maxChain {
		p.tooDeep("chunk has too many syntax levels: more than %d operators, calls or elseif in a row (the nesting limit)", maxChain)
	}
}

func (p *parser) tooDeep(format string, limit int) {
	panic(&Error{Line: p.token.line, Message: fmt.Sprintf(format, limit), Limit: true})
}
