//! The part of JSON Schema draft 7 that our schema uses. Any other keyword fails the test.

use serde_json::Value;

pub struct Validator(pub Value);

impl Validator {
    /// The error is the path to the first value that does not fit, and the keyword that it breaks.
    pub fn validate(&self, data: &Value) -> Result<(), String> {
        self.check(&self.0, data)
    }

    fn check(&self, schema: &Value, data: &Value) -> Result<(), String> {
        match schema {
            Value::Object(keywords) => keywords
                .iter()
                .try_for_each(|(keyword, rule)| self.keyword(schema, keyword, rule, data)),
            Value::Bool(true) => Ok(()),
            _ => Err(": not allowed".into()),
        }
    }

    fn keyword(
        &self,
        schema: &Value,
        keyword: &str,
        rule: &Value,
        data: &Value,
    ) -> Result<(), String> {
        let rules = rule.as_array().map_or(std::slice::from_ref(rule), Vec::as_slice);
        let fitting = || rules.iter().filter(|rule| self.check(rule, data).is_ok()).count();
        let inside = |step: &dyn std::fmt::Display, schema, data| {
            self.check(schema, data).map_err(|error| format!("/{step}{error}"))
        };
        let mut entries = data.as_object().into_iter().flatten();
        let length = data.as_array().map(|items| items.len() as u64);
        let fits = match keyword {
            "$ref" => {
                return self.check(self.0.pointer(&rule.as_str().unwrap()[1..]).unwrap(), data);
            }
            "allOf" => return rules.iter().try_for_each(|rule| self.check(rule, data)),
            "if" if fitting() == 1 => return self.check(&schema["then"], data),
            "items" => {
                let mut items = data.as_array().into_iter().flatten().enumerate();
                return items.try_for_each(|(index, item)| {
                    inside(&index, rule.get(index).unwrap_or(rule), item)
                });
            }
            "properties" => {
                return entries.try_for_each(|(key, value)| {
                    rule.get(key).map_or(Ok(()), |rule| inside(key, rule, value))
                });
            }
            "additionalProperties" => {
                let is_free = |key: &str| {
                    schema.get("patternProperties").is_some()
                        && (key.starts_with("x-") || key == "<<")
                };
                let mut others = entries
                    .filter(|(key, _)| schema["properties"].get(key).is_none() && !is_free(key));
                return others.try_for_each(|(key, value)| inside(key, rule, value));
            }
            "patternProperties" => *rule == serde_json::json!({ "^x-": true, "^<<$": true }),
            "anyOf" => fitting() > 0,
            "oneOf" => fitting() == 1,
            "type" => rules.iter().any(|name| is_of_type(data, name.as_str().unwrap())),
            "const" => rule == data,
            "enum" => rules.contains(data),
            "required" => {
                !data.is_object()
                    || rules.iter().all(|key| data.get(key.as_str().unwrap()).is_some())
            }
            "minItems" => length.is_none() || length >= rule.as_u64(),
            "maxItems" => length <= rule.as_u64(),
            "minimum" => !data.is_number() || data.as_f64() >= rule.as_f64(),
            "maximum" => data.as_f64() <= rule.as_f64(),
            "$schema" | "title" | "description" | "default" | "format" | "definitions" | "if"
            | "then" => true,
            other => panic!("the schema uses `{other}`, which is not checked here"),
        };
        if fits { Ok(()) } else { Err(format!(": {data} breaks `{keyword}`")) }
    }
}

fn is_of_type(data: &Value, name: &str) -> bool {
    match data {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}
