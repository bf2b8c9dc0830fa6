"""Makes the video and the PDF in examples/media, from the pictures in examples/images."""

from pathlib import Path

import av
from PIL import Image
from reportlab.lib.pagesizes import A5, landscape
from reportlab.pdfgen.canvas import Canvas

EXAMPLES = Path(__file__).resolve().parent
SCENES = ["house.png", "red-circle.png", "chessboard.png"]
FRAMES_A_SECOND = 10
SECONDS_A_SCENE = 4
PAGES = [
    ("Shape Shop: quarterly report", "What sold in spring, and what we plan next.", "house.png"),
    ("Sales", "Circles sold best, and orders rose by a third.", "red-circle.png"),
    ("Next quarter", "We will launch a wooden board game in autumn.", "chessboard.png"),
]


def write_video(path: Path) -> None:
    with av.open(str(path), "w") as video:
        stream = video.add_stream("libx264", rate=FRAMES_A_SECOND)
        stream.width = stream.height = 320
        for name in SCENES:
            picture = Image.open(EXAMPLES / "images" / name).convert("RGB")
            for _ in range(FRAMES_A_SECOND * SECONDS_A_SCENE):
                video.mux(stream.encode(av.VideoFrame.from_image(picture)))
        video.mux(stream.encode())


def write_report(path: Path) -> None:
    report = Canvas(str(path), pagesize=landscape(A5), invariant=True)
    for title, line, name in PAGES:
        report.setFont("Helvetica-Bold", 24)
        report.drawString(40, 370, title)
        report.setFont("Helvetica", 14)
        report.drawString(40, 340, line)
        report.drawImage(str(EXAMPLES / "images" / name), 150, 20, 300, 300)
        report.showPage()
    report.save()


if __name__ == "__main__":
    (EXAMPLES / "media").mkdir(exist_ok=True)
    write_video(EXAMPLES / "media" / "shapes.mp4")
    write_report(EXAMPLES / "media" / "report.pdf")
