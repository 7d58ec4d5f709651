import pytest

from camgui.study.patient import Patient


@pytest.mark.parametrize(
    "name", ["Anonymous", "ANONYMIZED", "Anonymous, Patient", "No name", "xxx"]
)
@pytest.mark.parametrize("number", ["", "0000", "ANON", "N/A"])
def test_a_placeholder_names_nobody(name, number):
    assert Patient(name, number, "1900-01-01").key == ""


def test_a_number_or_a_real_name_identifies():
    keys = {
        Patient(*given).key for given in [("Anonymous", "17"), ("Anonymous", "18"), ("Noname X1",)]
    }
    assert len(keys) == 3 and all(keys)
    assert Patient("DOE, JANE", "1").key == Patient("Doe Jane", "1").key


def test_only_details_that_both_give_can_differ():
    one, other = Patient("Doe", "1", sex="F", age="030Y"), Patient("Roe", sex="M", age="031Y")
    assert one.differences(other) == other.differences(one) == ["name", "sex"]
    assert one.differences(other, same_day=True) == ["name", "sex", "age"]
    assert not one.differences(Patient("Anonymous"))


def test_numbered_pseudonyms_are_different_patients():
    assert Patient("Anonymous", "ANON001").differences(Patient("Anonymous", "ANON002")) == ["ID"]
