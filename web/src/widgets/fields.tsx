import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";

interface SelectProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly (readonly [value: Value, text: string])[];
  disabled?: boolean;
  onChange(value: Value): void;
}

export function Select<Value extends string>({
  label,
  value,
  options,
  disabled,
  onChange,
}: SelectProps<Value>): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={value}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.value as Value)}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

/** Text that is being typed. It follows `value` whenever that changes. */
export function useDraft(value: string): [string, (text: string) => void] {
  const [draft, setDraft] = useState(value);
  useLayoutEffect(() => setDraft(value), [value]);
  return [draft, setDraft];
}

/** 1,000 is a thousand to some and one to others. */
const AMBIGUOUS_COMMA = /^\s*[+-]?[1-9]\d{0,2},\d{3}\s*$/;

/** Reads a number as people type it, with a decimal point or a decimal comma. NaN if it is none. */
export const readNumber = (text: string): number =>
  text.trim() === "" || AMBIGUOUS_COMMA.test(text) ? Number.NaN : Number(text.replace(",", "."));

interface TextProps {
  label: string;
  value: string;
  placeholder?: string;
  disabled?: boolean;
  /** Called on Enter and on leaving the field. Returns what is wrong with the text, if anything. */
  onCommit(text: string): string | undefined;
}

export function TextField({ label, value, onCommit, ...rest }: TextProps): JSX.Element {
  const id = useId();
  const [draft, setDraft] = useDraft(value);
  const [problem, setProblem] = useState<string>();
  useLayoutEffect(() => setProblem(undefined), [value]);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        value={draft}
        autocomplete="off"
        spellcheck={false}
        aria-invalid={problem !== undefined}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onChange={(event) => setProblem(onCommit(event.currentTarget.value.trim()))}
        {...rest}
      />
      {problem && (
        <small class="problem" role="alert">
          {problem}
        </small>
      )}
    </div>
  );
}

interface CheckProps {
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
  children: ComponentChildren;
}

export function Check({ checked, disabled, onChange, children }: CheckProps): JSX.Element {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={checked}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>{children}</span>
    </label>
  );
}
