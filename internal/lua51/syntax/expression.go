package syntax

import "github.com/yuin/gopher-lua/ast"

// binding is how tightly an operator holds its left and right operands.
type binding struct{ left, right int }

var bindings = map[string]binding{
	"or": {1, 1}, "and": {2, 2},
	"<": {3, 3}, ">": {3, 3}, "<=": {3, 3}, ">=": {3, 3}, "==": {3, 3}, "~=": {3, 3},
	"..": {5, 4}, "+": {6, 6}, "-": {6, 6}, "*": {7, 7}, "/": {7, 7}, "%": {7, 7}, "^": {10, 9},
}

const unaryBinding = 8

func (p *parser) expressions() []ast.Expr {
	list := []ast.Expr{p.expression()}
	for p.accept(",") {
		list = append(list, p.expression())
	}
	return list
}

func (p *parser) expression() ast.Expr { return p.operand(0) }

// operand reads as far as the operators bind tighter than limit.
func (p *parser) operand(limit int) ast.Expr {
	chain := p.descend()
	line := p.token.line
	left := p.unary()
	if left.Line() == 0 {
		left.SetLine(line)
	}
	for bindings[p.token.kind].left > limit {
		operator := p.token
		p.advance()
		p.lengthen()
		left = At(operator.line, binary(operator.kind, left, p.operand(bindings[operator.kind].right)))
	}
	p.ascend(chain)
	return left
}

func binary(operator string, left, right ast.Expr) ast.Expr {
	switch operator {
	case "or", "and":
		return &ast.LogicalOpExpr{Operator: operator, Lhs: left, Rhs: right}
	case "..":
		return &ast.StringConcatOpExpr{Lhs: left, Rhs: right}
	case "+", "-", "*", "/", "%", "^":
		return &ast.ArithmeticOpExpr{Operator: operator, Lhs: left, Rhs: right}
	}
	return &ast.RelationalOpExpr{Operator: operator, Lhs: left, Rhs: right}
}

func (p *parser) unary() ast.Expr {
	switch {
	case p.accept("not"):
		return &ast.UnaryNotOpExpr{Expr: p.operand(unaryBinding)}
	case p.accept("-"):
		return &ast.UnaryMinusOpExpr{Expr: p.operand(unaryBinding)}
	case p.accept("#"):
		return &ast.UnaryLenOpExpr{Expr: p.operand(unaryBinding)}
	case p.accept(numberToken):
		return &ast.NumberExpr{Value: p.previous.value}
	case p.accept(stringToken):
		return &ast.StringExpr{Value: p.previous.value}
	case p.accept("nil"):
		return &ast.NilExpr{}
	case p.accept("true"):
		return &ast.TrueExpr{}
	case p.accept("false"):
		return &ast.FalseExpr{}
	case p.token.kind == "..." && !p.vararg:
		p.unexpected("cannot use '...' outside a vararg function")
	case p.accept("..."):
		return &ast.Comma3Expr{}
	case p.accept("function"):
		return p.function(p.previous.line)
	case p.token.kind == "{":
		return p.constructor()
	}
	value, _ := p.suffixed()
	return value
}

// suffixed reads a name or bracketed expression with its indexes and calls, and
// reports whether the whole was one pair of brackets.
func (p *parser) suffixed() (value ast.Expr, bracketed bool) {
	bracketed = p.token.kind == "("
	for value = p.primary(); ; bracketed = false {
		switch line := p.token.line; {
		case p.accept("."):
			value = p.field(value)
		case p.accept("["):
			value = At(line, &ast.AttrGetExpr{Object: value, Key: p.expression()})
			p.expect("]")
		case p.accept(":"):
			value = p.call(&ast.FuncCallExpr{Receiver: value, Method: p.name()})
		case p.token.kind == "(", p.token.kind == "{", p.token.kind == stringToken:
			value = p.call(&ast.FuncCallExpr{Func: value})
		default:
			return value, bracketed
		}
		p.lengthen()
	}
}

func (p *parser) primary() ast.Expr {
	line := p.token.line
	if p.accept(nameToken) {
		return At(line, &ast.IdentExpr{Value: p.previous.value})
	}
	if !p.accept("(") {
		p.unexpected("unexpected symbol")
	}
	inner := p.expression()
	p.close(")", "(", line)
	switch inner := inner.(type) {
	case *ast.FuncCallExpr:
		inner.AdjustRet = true
	case *ast.Comma3Expr:
		inner.AdjustRet = true
	}
	return inner
}

func (p *parser) field(object ast.Expr) ast.Expr {
	line := p.token.line
	return At(line, &ast.AttrGetExpr{Object: object, Key: At(line, &ast.StringExpr{Value: p.name()})})
}

func (p *parser) call(call *ast.FuncCallExpr) ast.Expr {
	line := p.token.line
	switch {
	case p.token.kind == "{":
		call.Args = []ast.Expr{p.constructor()}
	case p.accept(stringToken):
		call.Args = []ast.Expr{At(line, &ast.StringExpr{Value: p.previous.value})}
	case p.token.kind != "(":
		p.unexpected("function arguments expected")
	case line != p.previous.line:
		p.unexpected("ambiguous syntax (function call x new statement)")
	default:
		if p.advance(); p.token.kind != ")" {
			call.Args = p.expressions()
		}
		p.close(")", "(", line)
	}
	return At(line, call)
}

func (p *parser) constructor() ast.Expr {
	table := At(p.token.line, &ast.TableExpr{})
	for p.advance(); p.token.kind != "}"; {
		field := &ast.Field{}
		if p.accept("[") {
			field.Key = p.expression()
			p.expect("]")
			p.expect("=")
		} else if line := p.token.line; p.token.kind == nameToken && p.following() == "=" {
			field.Key = At(line, &ast.StringExpr{Value: p.name()})
			p.advance()
		}
		field.Value = p.expression()
		if table.Fields = append(table.Fields, field); !p.accept(",") && !p.accept(";") {
			break
		}
	}
	p.close("}", "{", table.Line())
	return table
}

func (p *parser) function(line int) *ast.FunctionExpr {
	parameters := &ast.ParList{Names: []string{}}
	p.expect("(")
	for more := p.token.kind != ")"; more; more = !parameters.HasVargs && p.accept(",") {
		switch {
		case p.accept("..."):
			parameters.HasVargs = true
		case p.token.kind == nameToken:
			parameters.Names = append(parameters.Names, p.name())
		default:
			p.unexpected("<name> or '...' expected")
		}
	}
	p.expect(")")
	vararg, inLoop := p.vararg, p.inLoop
	p.vararg, p.inLoop = parameters.HasVargs, false
	function := At(line, &ast.FunctionExpr{ParList: parameters, Stmts: p.block()})
	p.vararg, p.inLoop = vararg, inLoop
	function.SetLastLine(p.close("end", "function", line))
	return function
}
