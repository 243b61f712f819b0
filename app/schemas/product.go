// Package schemas defines the inventory's records, their validation, and the errors that a client may see.
package schemas

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"math"
	"strings"
	"unicode/utf8"
)

// Product is one record of the inventory, and the result of get_product.
type Product struct {
	Name     string  `json:"name" description:"The name as the inventory spells it."`
	Quantity int     `json:"quantity" description:"Units in stock."`
	Price    float64 `json:"price" description:"The price of one unit."`
}

// Stock is the result of get_stock.
type Stock struct {
	Quantity int `json:"quantity" description:"Units in stock."`
}

// ParseProduct validates one JSON record. With an error, the product has only the record's name, if there is one.
func ParseProduct(record []byte) (Product, error) {
	var fields struct{ Name, Quantity, Price jsontext.Value }
	err := json.Unmarshal(record, &fields, json.MatchCaseInsensitiveNames(true))
	name, _ := parseField[string](fields.Name)
	quantity, hasQuantity := parseField[float64](fields.Quantity)
	price, hasPrice := parseField[float64](fields.Price)
	product := Product{Name: strings.TrimSpace(name)}
	switch {
	case err != nil:
		return product, errors.New(`must be an object with each field once, such as {"name": "Mouse", "quantity": 25, "price": 89.9}`)
	case product.Name == "" || utf8.RuneCountInString(product.Name) > 200:
		return product, errors.New(`"name" must be a non-empty string of at most 200 characters`)
	case !hasQuantity || quantity < 0 || quantity > 1e9 || quantity != math.Trunc(quantity):
		return product, errors.New(`"quantity" must be a whole number from 0 to 1000000000, without quotes`)
	case !hasPrice || price < 0:
		return product, errors.New(`"price" must be a number, 0 or more, without quotes`)
	}
	product.Quantity, product.Price = int(quantity), price
	return product, nil
}

// parseField reports false if field is missing, null or not a T.
func parseField[T any](field jsontext.Value) (value T, ok bool) {
	ok = json.Unmarshal(field, &value) == nil && field.Kind() != 'n'
	return value, ok
}
