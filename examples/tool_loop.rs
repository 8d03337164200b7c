use kitn_cards::{builtin::*, provider::*, *};
fn main() {
    println!("{}", tools::<BuiltinCard, Anthropic>().json());
    println!("{}", tools::<BuiltinCard, Anthropic>().json().len());
    println!("{}", tools::<Form, StrictRelaxed<Anthropic>>().json());
    println!("{}", tools::<Confirm, StrictRelaxed<OpenAi>>().json());
    println!("{}", Embed::SCHEMA);
    println!("{}", schema::<CardEvent>());
    for a in [
        r#"{"actions":"[{\"id\":\"a\",\"label\":\"x\",\"payload\":null,\"default\":\"true\"}]","tone":"DANGER","body":null}"#,
        r#"{"tone":5,"actions":[{"id":"a","label":""},{"id":"a"}]}"#,
    ] {
        match BuiltinCard::from_tool_call("kai_confirm", a, "1").unwrap() {
            Ok(e) => println!("{} {:?}", serde_json::to_string(&e).unwrap(), e.repairs()),
            Err(e) => println!("{e}"),
        }
    }
}
