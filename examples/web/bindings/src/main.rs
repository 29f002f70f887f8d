//! Does what `wasm-bindgen --target web` does. From the lock file, it is always of the engine's own version.

use std::env;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [module, folder] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: bindings MODULE FOLDER".into());
    };
    let mut bindings = wasm_bindgen_cli_support::Bindgen::new();
    bindings.input_path(module).out_name("tabia").web(true)?.omit_default_module_path(false);
    Ok(bindings.remove_name_section(true).generate(folder)?)
}
