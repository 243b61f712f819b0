package browser_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

func TestAnItemAnswersQuestionsAndChecksInputOnAPhone(t *testing.T) {
	shop := newFlourShop(t)
	owner := openShop(t, shop)
	owner.runActions(chromedp.EmulateViewport(phoneWidth, 700))
	owner.openPath("/items/1")
	assert.Regexp(t, `^Likely runs out \w+day \d April`, owner.evaluateScript[string](`document.querySelector("main h2").textContent`))
	assert.Regexp(t, "Sat.*Sun.*Mon.*Tue.*Wed.*Thu.*Fri", strings.Join(strings.Fields(owner.evaluateScript[string](`document.querySelector(".upcoming-days").innerText`)), " "))
	owner.clickText("Sat")
	assert.Contains(t, owner.getText(), "Until Saturday 4 April? Yes")
	owner.setValue("#until", "2026-04-20")
	owner.clickText("Check")
	assert.Contains(t, owner.getText(), "Until Monday 20 April? No")

	owner.setValue("#record [name=kind]", "decrease")
	assert.False(t, owner.evaluateScript[bool](`document.querySelector("#record [name=reason]").checkVisibility()`))
	owner.fillInput("#record [name=quantity]", "1,5")
	owner.submitForm("#record")
	assert.Equal(t, "18.5", shop.GetQuantity("Flour"), "no minus key is needed")

	owner.setValue("#record [name=kind]", "count")
	owner.fillInput("#record [name=quantity]", "5555")
	owner.submitForm("#record")
	assert.Equal(t, "18.5", shop.GetQuantity("Flour"))
	owner.clickText("Yes, go ahead")
	assert.Equal(t, "5555", shop.GetQuantity("Flour"))

	owner.fillInput("#edit [name=service_level]", "30")
	owner.fillInput("#edit [name=price]", "dear")
	owner.clickText("Save the item")
	assert.Equal(t, []string{`Price of one unit: "dear" is not a number.`, "Service level: Must be from 50 to 99.99, not 30."},
		owner.evaluateScript[[]string](`[...document.querySelectorAll(".notice.error li")].map(error => error.innerText)`))
}
