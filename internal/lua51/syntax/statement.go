package syntax

import "github.com/yuin/gopher-lua/ast"

func (p *parser) atBlockEnd() bool {
	switch p.token.kind {
	case "end", "else", "elseif", "until", endOfFile:
		return true
	}
	return false
}

func (p *parser) block() []ast.Stmt {
	chain := p.descend()
	statements := []ast.Stmt{}
	for last := false; !last && !p.atBlockEnd(); p.chain = chain {
		if p.accept(";") {
			continue
		}
		last = p.token.kind == "return" || p.token.kind == "break"
		line := p.token.line
		statements = append(statements, At(line, p.statement(line)))
		p.accept(";")
	}
	p.ascend(chain)
	return statements
}

func (p *parser) loopBody() []ast.Stmt {
	outer := p.inLoop
	p.inLoop = true
	body := p.block()
	p.inLoop = outer
	return body
}

// ended reads the `end` of a statement that began with opener.
func (p *parser) ended(statement ast.Stmt, opener string, line int) ast.Stmt {
	statement.SetLastLine(p.close("end", opener, line))
	return statement
}

func (p *parser) statement(line int) ast.Stmt {
	switch {
	case p.accept("if"):
		return p.ended(p.conditional(), "if", line)
	case p.accept("while"):
		condition := p.condition("do")
		return p.ended(&ast.WhileStmt{Condition: condition, Stmts: p.loopBody()}, "while", line)
	case p.accept("do"):
		return p.ended(&ast.DoBlockStmt{Stmts: p.block()}, "do", line)
	case p.accept("for"):
		return p.ended(p.forLoop(), "for", line)
	case p.accept("repeat"):
		loop := &ast.RepeatStmt{Stmts: p.loopBody()}
		loop.SetLastLine(p.close("until", "repeat", line))
		loop.Condition = p.expression()
		return loop
	case p.accept("function"):
		return p.definition(line)
	case p.accept("local"):
		return p.declaration(line)
	case p.accept("return"):
		if p.atBlockEnd() || p.token.kind == ";" {
			return &ast.ReturnStmt{}
		}
		return &ast.ReturnStmt{Exprs: p.expressions()}
	case p.accept("break"):
		if !p.inLoop {
			p.unexpected("no loop to break")
		}
		return &ast.BreakStmt{}
	case p.accept("::"):
		label := &ast.LabelStmt{Name: p.name()}
		p.expect("::")
		return label
	case p.token.kind == nameToken && p.token.value == "goto" && p.following() == nameToken:
		p.advance()
		return &ast.GotoStmt{Label: p.name()}
	}
	return p.callOrAssignment()
}

// condition reads an expression and the keyword after it.
func (p *parser) condition(keyword string) ast.Expr {
	condition := p.expression()
	if p.token.kind == "=" {
		Fail(p.token.line, "'%s' expected near '=' (to compare, write ==)", keyword)
	}
	p.expect(keyword)
	return condition
}

func (p *parser) conditional() ast.Stmt {
	first := &ast.IfStmt{Condition: p.condition("then"), Then: p.block()}
	last := first
	for p.accept("elseif") {
		p.lengthen()
		next := At(p.previous.line, &ast.IfStmt{})
		next.Condition, next.Then = p.condition("then"), p.block()
		last.Else, last = []ast.Stmt{next}, next
	}
	if p.accept("else") {
		last.Else = p.block()
	}
	return first
}

func (p *parser) forLoop() ast.Stmt {
	names := p.names()
	if len(names) == 1 && p.accept("=") {
		loop := &ast.NumberForStmt{Name: names[0], Init: p.expression()}
		p.expect(",")
		if loop.Limit = p.expression(); p.accept(",") {
			loop.Step = p.expression()
		}
		p.expect("do")
		loop.Stmts = p.loopBody()
		return loop
	}
	if len(names) == 1 && p.token.kind != "in" {
		p.unexpected("'=' or 'in' expected")
	}
	p.expect("in")
	loop := &ast.GenericForStmt{Names: names, Exprs: p.expressions()}
	p.expect("do")
	loop.Stmts = p.loopBody()
	return loop
}

func (p *parser) names() []string {
	names := []string{p.name()}
	for p.accept(",") {
		names = append(names, p.name())
	}
	return names
}

func (p *parser) definition(line int) ast.Stmt {
	var target ast.Expr = At(line, &ast.IdentExpr{Value: p.name()})
	for p.accept(".") {
		p.lengthen()
		target = p.field(target)
	}
	definition := &ast.FuncDefStmt{Name: &ast.FuncName{Func: target}}
	if p.accept(":") {
		definition.Name = &ast.FuncName{Receiver: target, Method: p.name()}
	}
	definition.Func = p.function(line)
	definition.SetLastLine(definition.Func.LastLine())
	return definition
}

func (p *parser) declaration(line int) ast.Stmt {
	if p.accept("function") {
		declaration := &ast.LocalAssignStmt{Names: []string{p.name()}, Exprs: []ast.Expr{p.function(line)}}
		declaration.SetLastLine(p.previous.line)
		return declaration
	}
	declaration := &ast.LocalAssignStmt{Names: p.names(), Exprs: []ast.Expr{}}
	if p.accept("=") {
		declaration.Exprs = p.expressions()
	}
	return declaration
}

func (p *parser) callOrAssignment() ast.Stmt {
	var targets []ast.Expr
	for {
		target, bracketed := p.suffixed()
		_, isCall := target.(*ast.FuncCallExpr)
		switch {
		case isCall && !bracketed && targets == nil:
			return &ast.FuncCallStmt{Expr: target}
		case isCall || bracketed:
			p.unexpected("syntax error")
		}
		if targets = append(targets, target); !p.accept(",") {
			p.expect("=")
			return &ast.AssignStmt{Lhs: targets, Rhs: p.expressions()}
		}
	}
}
