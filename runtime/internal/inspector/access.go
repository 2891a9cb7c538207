package inspector

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// access admits only requests that carry the run's token. The console runs Lua,
// so other sites that are open in the same browser must be kept out too.
type access struct {
	token, host, url string
	public           bool
}

const loopback = "127.0.0.1"

func (a *access) listen(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if _, notNumber := strconv.Atoi(address); notNumber == nil {
		port = address
	} else if err != nil {
		host = strings.Trim(address, "[]")
	}
	a.host = cmp.Or(host, loopback)
	listener, err := net.Listen("tcp", net.JoinHostPort(a.host, cmp.Or(port, "0")))
	if err != nil {
		return nil, err
	}
	bound, shown := listener.Addr().(*net.TCPAddr), a.host
	if bound.IP.IsUnspecified() {
		shown = loopback
	}
	a.token, a.public = rand.Text(), !bound.IP.IsLoopback()
	a.url = "http://" + net.JoinHostPort(shown, strconv.Itoa(bound.Port)) + "/?token=" + a.token
	return listener, nil
}

func (a *access) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		switch origin := r.Header.Get("Origin"); {
		case !a.knowsHost(r.Host):
			refuse(w, http.StatusForbidden, "the Host header is not an address of this inspector")
		case origin != "" && origin != "http://"+r.Host:
			refuse(w, http.StatusForbidden, "requests from other sites are refused")
		case subtle.ConstantTimeCompare([]byte(tokenOf(r)), []byte(a.token)) != 1:
			refuseToken(w, r)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// refuseToken answers a person who has opened an old address with a page, and a program with JSON.
func refuseToken(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/" || !strings.Contains(r.Header.Get("Accept"), "text/html") {
		refuse(w, http.StatusUnauthorized, "the token is missing or wrong; use the address that this run printed")
		return
	}
	text, _ := page.ReadFile("page/wrong-token.html") // It is embedded.
	// Its style is inline, since a file would need the token.
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(http.StatusUnauthorized)
	_, _ = w.Write(text) // A browser that has left needs no answer.
}

// knowsHost guards against DNS rebinding, by refusing names that the user did not
// give. The port is free to differ, as it does through a tunnel.
func (a *access) knowsHost(authority string) bool {
	host := (&url.URL{Host: authority}).Hostname()
	if address, err := netip.ParseAddr(host); err == nil {
		return a.public || address.IsLoopback()
	}
	return strings.EqualFold(host, "localhost") || strings.EqualFold(host, a.host)
}

// tokenOf uses no cookie, which a browser would also send to every other port.
// The page's files carry the token in their path, so relative imports keep it.
func tokenOf(r *http.Request) string {
	if rest, isFile := strings.CutPrefix(r.URL.Path, filesPath); isFile {
		token, _, _ := strings.Cut(rest, "/")
		return token
	}
	if token, given := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); given {
		return token
	}
	return r.URL.Query().Get("token")
}
