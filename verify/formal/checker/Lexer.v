(** Computes [text_of] line by line, in constant stack, and refuses what would be costly to expand. *)
From Gammacert Require Export Basics.
Local Open Scope byte_scope.
Local Open Scope Z_scope.

(** * A fold over the parts of [split_at]. The part in hand is kept in reverse. *)

Section Parts.
Context {A : Type} (separator : byte -> bool) (take : A -> list byte -> A).

Fixpoint feed (part : list byte) (state : A) s :=
  match s with
  | [] => (part, state)
  | b :: s => if separator b then feed [] (take state (rev' part)) s else feed (b :: part) state s
  end.
Definition finish (fed : list byte * A) := take (snd fed) (rev' (fst fed)).
Definition feed_pieces pieces start :=
  fold_left (fun fed piece => feed (fst fed) (snd fed) (list_byte_of_string piece)) pieces start.

Lemma finish_feed s state : finish (feed [] state s) = fold_left take (split_at separator s) state.
Proof.
  enough (H : forall part, finish (feed part state s) = fold_left take
            ((rev part ++ hd [] (split_at separator s)) :: tl (split_at separator s)) state).
  { rewrite H. destruct s; cbn [split_at]; [| destruct separator]; reflexivity. }
  revert state. induction s as [| b s IH]; intros state part; cbn [feed split_at].
  - unfold finish, rev'. cbn. now rewrite rev_append_rev.
  - destruct (separator b); rewrite IH; cbn [rev hd tl fold_left app].
    + unfold rev'. rewrite rev_append_rev. destruct s; cbn [split_at]; [| destruct separator]; easy.
    + now rewrite <- app_assoc.
Qed.

Lemma feed_pieces_spec pieces fed :
  feed_pieces pieces fed = feed (fst fed) (snd fed) (list_byte_of_string (String.concat "" pieces)).
Proof.
  assert (append : forall s t part state,
    feed part state (list_byte_of_string (s +++ t))
    = let fed := feed part state (list_byte_of_string s) in
      feed (fst fed) (snd fed) (list_byte_of_string t)).
  { induction s as [| b s IH]; intros; [easy |]. cbn -[Ascii.byte_of_ascii].
    destruct separator; apply IH. }
  revert fed. induction pieces as [| piece pieces IH]; intros (part, state); [easy |].
  destruct pieces; [easy |].
  change (String.concat "" (piece :: ?l)) with (piece +++ String.concat "" l).
  rewrite append. apply IH.
Qed.
End Parts.

Definition add_word (ws : list (list byte)) w := if nonempty w then w :: ws else ws.
Definition words_of line := rev' (finish add_word (feed blank add_word [] [] line)).

Lemma words_of_spec line : words_of line = words line.
Proof.
  unfold words_of, words, rev'. rewrite finish_feed, <- rev_alt.
  change (filter ?f ?l) with (rev [] ++ filter f l). generalize (@nil (list byte)).
  induction (split_at blank line) as [| w l IH]; intros ws; cbn; [now rewrite app_nil_r |].
  rewrite IH. unfold add_word. destruct nonempty; cbn; now rewrite <- ?app_assoc.
Qed.

(** * The format's limits on a number, and its cost. These only ever refuse. *)

Definition longest_number := 20000.
Definition largest_decimal_exponent := 30000.
(** A decimal or hexadecimal digit counts as this many bits. *)
Definition digit_bits := 4.
Definition largest_binary_exponent := digit_bits * largest_decimal_exponent.

(** The length of a word after any colon, and the size in bits of its largest exponent. *)
Fixpoint measure (hex : bool) (length bits : Z) w :=
  match w with
  | [] => (length, bits)
  | b :: w =>
      let length := Z.succ length in
      let with_exponent unit := let '(e, _, _) := digits 10 0 0 (snd (sign w)) in
                                measure hex length (Z.max bits (unit * e)) w in
      match b with
      | ":" => measure false 0 bits w
      | "/" => measure false length bits w
      | "x" | "X" => measure true length bits w
      | "p" | "P" => with_exponent 1
      | "e" | "E" => if hex then measure hex length bits w else with_exponent digit_bits
      | _ => measure hex length bits w
      end
  end.

(** Stack is used in proportion to the number of lines, and of words in a line. *)
Definition most_neurons := 50000.
Definition most_lines := 3 * most_neurons + 100.
Definition most_words := most_neurons + 2.
(** In products of words, summed over all numbers. *)
Definition expansion_limit := 1000000000.

Definition at_line k why := "line " +++ decimal k +++ ": " +++ why.

Fixpoint afford_words k ws spent :=
  match ws with
  | [] => Ok spent
  | w :: ws =>
      check count_of w <=? 2 * longest_number else Malformed (at_line k "a word is too long");
      let (length, bits) := measure false 0 0 w in
      check length <=? longest_number else Malformed (at_line k "a word is too long");
      check bits <=? largest_binary_exponent else Malformed (at_line k "an exponent is too large");
      let words := (digit_bits * length + bits) / 64 in let spent := spent + words * words in
      check spent <=? expansion_limit else Limit "the numbers are too long";
      afford_words k ws spent
  end.

(** * Labels *)

Fixpoint drop (test : byte -> bool) s :=
  match s with b :: rest => if test b then drop test rest else s | [] => [] end.
Definition label_in line :=
  rev' (drop blank (rev' (drop blank (drop (fun b => negb (blank b)) (drop blank line))))).

Definition in_range low high z := (low <=? z) && (z <=? high).
Definition printable code := negb (in_range 0x2028 0x202E code || in_range 0x2066 0x2069 code
                                   || in_range 0xD800 0xDFFF code) && (code <=? 0x10FFFF).

(** UTF-8, with [pending] more bytes to come in a character that must be at least [least]. *)
Fixpoint is_plain_text (pending : nat) (code least : Z) (s : list Z) :=
  match pending, s with
  | O, _ => (least <=? code) && printable code &&
      match s with
      | [] => true
      | b :: s => if in_range 0x20 0x7E b then is_plain_text 0 b 0 s
                  else if in_range 0xC0 0xDF b then is_plain_text 1 (b - 0xC0) 0xA0 s
                  else if in_range 0xE0 0xEF b then is_plain_text 2 (b - 0xE0) 0x800 s
                  else in_range 0xF0 0xF4 b && is_plain_text 3 (b - 0xF0) 0x10000 s
      end
  | S pending, b :: s => in_range 0x80 0xBF b && is_plain_text pending (64 * code + b - 0x80) least s
  | S _, [] => false
  end.
Definition is_valid_label label :=
  in_range 1 1000 (count_of label) && is_plain_text 0 0 0 (map (fun b => Z.of_N (to_N b)) label).

(** * Files *)

Record lexed := { lines_read : text; labels_read : list string; next_line : nat; spent : Z }.
Record file := { text_in : text; labels : list string }.

Definition take_line (state : outcome lexed) line :=
  do s <- state;
  let ws := words_of line in let k := next_line s in
  check count_of ws <=? most_words else Limit (at_line k "the line has too many words");
  check below k (Z.to_nat most_lines) else Limit "the file has too many lines";
  do spent <- if is_label ws then Ok (spent s) else afford_words k ws (spent s);
  let label := if is_label ws then [label_in line] else [] in
  check forallb is_valid_label label
    else Malformed (at_line k "a label is 1 to 1000 bytes of UTF-8 without control characters");
  Ok {| lines_read := tokens ws :: lines_read s; next_line := S k; spent := spent;
        labels_read := map string_of_list_byte label ++ labels_read s |}.

Definition lex pieces :=
  let start := Ok {| lines_read := []; labels_read := []; next_line := 1; spent := 0 |} in
  let fed := feed_pieces line_feed take_line pieces ([], start) in
  do s <- finish take_line fed;
  check negb (nonempty (fst fed)) else Malformed (at_line (next_line s - 1) "the line has no end");
  Ok {| text_in := rev' (lines_read s); labels := rev' (labels_read s) |}.

Lemma take_lines lines state s : fold_left take_line lines state = Ok s -> exists start,
  state = Ok start /\ rev (lines_read s)
    = rev (lines_read start) ++ map (fun l => tokens (words l)) lines.
Proof.
  revert state. induction lines as [| line lines IH]; cbn [fold_left map]; intros state H.
  - exists s. now rewrite app_nil_r.
  - apply IH in H as (next & H & ->). unfold take_line in H. obtained H as start E.
    passed H as Hwords. passed H as Hlines. obtained H as total Hspent. passed H as Hlabel.
    injection H as <-. exists start. cbn [lines_read rev]. now rewrite words_of_spec, <- app_assoc.
Qed.

Theorem lex_spec pieces f : lex pieces = Ok f -> text_in f = text_of (String.concat "" pieces).
Proof.
  unfold lex. intros H. obtained H as s E. passed H as Hend. injection H as <-.
  rewrite feed_pieces_spec in E. cbn [fst snd] in E. rewrite finish_feed in E.
  apply take_lines in E as (start & [= <-] & E). unfold rev'. cbn [text_in]. now rewrite <- rev_alt.
Qed.
