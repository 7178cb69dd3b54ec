package httpapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/99designs/gqlgen/graphql"
)

// refusal turns a request away before it becomes an operation.
type refusal struct {
	status  int
	message string
}

func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, *refusal) {
	var body []byte
	var err error = &http.MaxBytesError{}
	if r.ContentLength <= limit {
		body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, &refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is over the limit of %d bytes", limit)}
	}
	if err != nil {
		return nil, &refusal{http.StatusBadRequest, "the body was cut short"}
	}
	return body, nil
}

// readRequest returns the request's text: a GET's query string or a POST's body.
func (api *API) readRequest(w http.ResponseWriter, r *http.Request) (string, *refusal) {
	switch r.Method {
	case http.MethodGet:
		return r.URL.RawQuery, nil
	case http.MethodPost:
		if contentType := r.Header.Get("Content-Type"); contentType != jsonType {
			if mediaType, _, _ := mime.ParseMediaType(contentType); mediaType != jsonType {
				return "", &refusal{http.StatusUnsupportedMediaType, "send the body as " + jsonType}
			}
		}
		body, refused := readBody(w, r, api.config.MaxBodyBytes)
		return string(body), refused
	}
	w.Header().Set("Allow", "GET, POST")
	return "", &refusal{http.StatusMethodNotAllowed, "use GET or POST"}
}

// parseRequest never quotes the text, which may hold a password.
func parseRequest(method, text string) (*graphql.RawParams, *refusal) {
	params := new(graphql.RawParams)
	if method == http.MethodPost {
		if decodeJSON(text, params) != nil {
			return nil, &refusal{http.StatusBadRequest,
				"the body must be one JSON object, with `query` as a string and `variables` as an object"}
		}
		return params, nil
	}

	query, err := url.ParseQuery(text)
	if err != nil {
		return nil, &refusal{http.StatusBadRequest, "the query string is not URL-encoded"}
	}
	// A cached query must not keep the rest of its URL in memory.
	params.Query, params.OperationName = strings.Clone(query.Get("query")), query.Get("operationName")
	for name, target := range map[string]*map[string]any{"variables": &params.Variables, "extensions": &params.Extensions} {
		if value := query.Get(name); value != "" && decodeJSON(value, target) != nil {
			return nil, &refusal{http.StatusBadRequest, "`" + name + "` must be a JSON object"}
		}
	}
	return params, nil
}

func decodeJSON(text string, target any) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(target); err != nil {
		return err
	}
	if decoder.More() {
		return errors.New("more than one value")
	}
	return nil
}
