import type {ComponentChildren} from "preact";
import {useLayoutEffect, useRef} from "preact/hooks";
import {IconButton} from "./icon";

/** Modal for as long as it is mounted. */
export function Dialog({title, onClose, children}: {title: string; onClose: () => void; children: ComponentChildren}) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={element} aria-label={title} onCancel={onClose}>
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" shortcut="Esc" onClick={onClose} />
      </header>
      {children}
    </dialog>
  );
}
